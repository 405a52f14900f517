import java.text.*;
import java.time.*;
import java.time.format.*;
import java.time.temporal.*;
import java.util.*;

/** Time zones and locales, through the old and the new classes. */
public class WorldClock {
    public static void main(String[] args) throws Exception {
        ZonedDateTime meeting = ZonedDateTime.of(2026, 3, 29, 1, 30, 0, 0, ZoneId.of("Europe/London"));
        for (String zone : List.of("Asia/Shanghai", "America/St_Johns", "Australia/Lord_Howe")) {
            System.out.println(meeting.withZoneSameInstant(ZoneId.of(zone)).format(DateTimeFormatter.ofPattern("EEE d MMM HH:mm zzzz XXX")));
        }
        for (Locale locale : List.of(Locale.CHINA, Locale.GERMANY, Locale.of("hi", "IN"), Locale.forLanguageTag("ar-EG"))) {
            System.out.println(locale.getDisplayName() + " | " + meeting.format(DateTimeFormatter.ofLocalizedDate(FormatStyle.FULL).withLocale(locale))
                    + " | " + NumberFormat.getCurrencyInstance(locale).format(1234567.891) + " | " + String.format(locale, "%,.2f", 9876.5));
        }
        SimpleDateFormat old = new SimpleDateFormat("yyyy-MM-dd hh:mm a z");
        old.setTimeZone(TimeZone.getTimeZone("America/New_York"));
        Date date = old.parse("2024-11-03 01:30 AM EST");
        Calendar calendar = new GregorianCalendar(TimeZone.getTimeZone("Asia/Tokyo"));
        calendar.setTime(date);
        calendar.add(Calendar.MONTH, 4);
        System.out.println(date + " " + old.format(calendar.getTime()) + " " + calendar.get(Calendar.WEEK_OF_YEAR));
        System.out.println(java.time.chrono.JapaneseDate.of(2019, 5, 1) + " " + java.time.chrono.HijrahDate.from(meeting) + " " + ZoneId.systemDefault());
        System.out.println(ChronoUnit.HOURS.between(meeting.minusDays(1), meeting) + " " + java.sql.Timestamp.valueOf("2020-01-02 03:04:05.6").getTime());
        System.out.println(NumberFormat.getCompactNumberInstance().format(2_600_000) + " " + ListFormat.getInstance().format(List.of("a", "b", "c")));
    }
}

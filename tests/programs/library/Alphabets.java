import java.nio.charset.Charset;
import java.text.*;
import java.util.*;

/** Charsets, collation, normalisation and text boundaries. */
public class Alphabets {
    public static void main(String[] args) {
        String text = "Ångström 你好 👩‍💻";
        for (String name : List.of("UTF-16", "UTF-32LE", "GB18030", "ISO-8859-1", "windows-1252", "KOI8-R")) {
            byte[] bytes = text.getBytes(Charset.forName(name));
            System.out.println(name + " " + HexFormat.of().formatHex(bytes) + " " + new String(bytes, Charset.forName(name)));
        }
        List<String> words = new ArrayList<>(List.of("zebra", "Äpfel", "apple", "Zoo", "éclair", "eagle"));
        for (Locale locale : List.of(Locale.US, Locale.of("sv"))) {
            words.sort(Collator.getInstance(locale));
            System.out.println(words);
        }
        System.out.println(Normalizer.normalize(text, Normalizer.Form.NFD).replaceAll("\\p{M}", "") + " " + text.split("\\b{g}").length);
        System.out.println("title ß".toUpperCase(Locale.of("tr")) + " " + "ΟΔΟΣ".toLowerCase() + " " + Character.UnicodeScript.of('你'));
        BreakIterator sentences = BreakIterator.getSentenceInstance();
        sentences.setText("It works. Does it? Yes!");
        while (sentences.next() != BreakIterator.DONE) System.out.print(sentences.current() + " ");
        System.out.println(MessageFormat.format("{0,choice,0#no files|1#one file|1<{0} files} in {1}", 1273, "box"));
        System.out.println(java.net.URLEncoder.encode(text, Charset.defaultCharset()) + " " + java.net.IDN.toASCII("bücher.example"));
    }
}

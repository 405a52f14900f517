import java.nio.file.*;
import java.util.logging.*;

/** {@code java.util.logging}, to the console and to a file. */
public class AuditLog {
    public static void main(String[] args) throws Exception {
        System.setProperty("java.util.logging.SimpleFormatter.format", "%4$s [%2$s] %3$s: %5$s%n");
        System.setErr(System.out);
        Logger log = Logger.getLogger("bank.audit");
        log.info("opened");
        log.fine("not shown");
        FileHandler file = new FileHandler("audit.log");
        file.setFormatter(new SimpleFormatter());
        log.addHandler(file);
        log.setLevel(Level.ALL);
        log.log(Level.WARNING, "{0} moved {1,number,#.00}", new Object[] {"Ann", 12.5});
        log.finest(() -> "only in the file");
        log.entering("Bank", "transfer", 7);
        System.getLogger("bank.system").log(System.Logger.Level.ERROR, "through System.Logger");
        file.close();
        System.out.println(Files.readAllLines(Path.of("audit.log")) + " " + Files.exists(Path.of("audit.log.lck")));
    }
}

import static org.hamcrest.CoreMatchers.hasItem;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.junit.Assert.*;

import java.nio.file.Files;
import java.util.*;
import org.junit.*;
import org.junit.rules.TemporaryFolder;

/** A JUnit 4 class in which four tests pass, three fail and one is ignored. */
public class StackTest {
    @Rule public final TemporaryFolder folder = new TemporaryFolder();
    private Deque<String> stack;

    @Before public void fill() { stack = new ArrayDeque<>(List.of("top", "bottom")); }

    @Test public void popsTheTop() { assertEquals("top", stack.pop()); }

    @Test(expected = NoSuchElementException.class) public void emptyThrows() { stack.clear(); stack.pop(); }

    @Test(timeout = 60_000) public void endsInTime() { assertEquals(2, stack.size()); }

    @Test public void isSaved() throws Exception { assertEquals(11, Files.size(Files.write(folder.newFile().toPath(), stack))); }

    @Test public void failsOnText() { assertEquals("tip", stack.peek()); }

    @Test public void failsOnMatcher() { assertThat(stack, hasItem("middle")); }

    @Test public void failsOnNull() { stack = null; stack.push("more"); }

    @Ignore @Test public void notYet() { fail(); }
}

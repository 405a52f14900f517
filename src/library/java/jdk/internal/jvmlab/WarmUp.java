package jdk.internal.jvmlab;

import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedList;
import java.util.List;
import java.util.Scanner;
import java.util.TreeMap;

/**
 * Uses the parts of the library that most programs use, once in a process. It must leave no trace that
 * a program could see: no thread, no random number and no setting.
 */
final class WarmUp {
    private WarmUp() {}

    static void run() throws IOException {
        System.out.println(1);
        System.out.println("text");
        PrintStream out = new PrintStream(new ByteArrayOutputStream());
        byte[] input = "12 3.5 word\nline\n".getBytes();
        Scanner scanner = new Scanner(new ByteArrayInputStream(input));
        out.printf("%5d %.2f %-8s %c %b%n", scanner.nextInt(), scanner.nextDouble(), scanner.next(), 'c', scanner.hasNextInt());
        out.println(scanner.nextLine() + scanner.hasNextLine() + 0.1 + 2L);
        String line = new BufferedReader(new InputStreamReader(new ByteArrayInputStream(input))).readLine();
        List<String> words = new ArrayList<>(Arrays.asList(line.trim().split("\\s+")));
        words.sort(null);
        HashMap<String, Integer> lengths = new HashMap<>();
        for (String word : new LinkedList<>(new ArrayDeque<>(words))) lengths.put(word, word.length());
        out.println(new TreeMap<>(lengths));
        new IllegalStateException(line).printStackTrace(out);
    }
}

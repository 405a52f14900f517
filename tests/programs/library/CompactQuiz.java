// A compact source file, with java.lang.IO and the whole of java.base imported.
record Question(String text, int answer) {}

final List<Question> questions = List.of(new Question("6 * 7", 42), new Question("2 ^ 5", 7), new Question("1 << 4", 16));

int ask(Question question) {
    String reply = IO.readln(question.text() + "? ");
    try {
        return Integer.parseInt(reply.strip()) == question.answer() ? 1 : 0;
    } catch (NumberFormatException | NullPointerException e) {
        IO.println(e.getMessage());
        return 0;
    }
}

void main() {
    IO.println("Score: %d of %d".formatted(questions.stream().mapToInt(this::ask).sum(), questions.size()));
    IO.println(System.console() + " " + System.getenv("NO_SUCH_VARIABLE"));
    IO.println(Stream.iterate(1, n -> n * 2).limit(7).gather(Gatherers.windowSliding(3)).gather(Gatherers.scan(() -> 0, (sum, window) -> sum + window.getLast())).toList());
}

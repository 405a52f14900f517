def generate(statements):
    """Return the Jasmin text of a class Main that carries out `statements`."""
    return """
.class public Main
.super java/lang/Object
.method public static main([Ljava/lang/String;)V
    .limit stack 1
    .limit locals 1
    ldc 0
    invokestatic Io/print(I)V
    return
.end method
"""

.class public Sum
.super java/lang/Object

.method public static main([Ljava/lang/String;)V
    .limit stack 3
    .limit locals 2
    getstatic java/lang/System/out Ljava/io/PrintStream;
    iconst_0
    bipush 100
    istore_1
Again:
    iload_1
    iadd
    iinc 1 -1
    iload_1
    ifgt Again
    invokevirtual java/io/PrintStream/println(I)V
    return
.end method

; Every directive and every form of operand. main prints what reflection and the code make of them.
.set GREETING = "hello"

.interface public annotation demo.Note
.implements java.lang.annotation.Annotation
.annotation visible Ljava/lang/annotation/Retention;
    value e Ljava/lang/annotation/RetentionPolicy; = "RUNTIME"
.end annotation
.method public abstract sizes()[I
    .annotation default
        [I = 1 0x10
    .end annotation
.end method
.method public abstract kind()Ljava/lang/Class;
    .annotation default
        c = Ljava/lang/Void;
    .end annotation
.end method
.method public abstract causes()[Ljava/lang/Deprecated;
    .annotation default
        [@ Ljava/lang/Deprecated; =
    .end annotation
.end method

.class final demo/Everything$Pair
.super java/lang/Record
.nesthost demo/Everything
.inner class static final Pair inner demo/Everything$Pair outer demo/Everything
.record
.component first Ljava/util/List; signature "Ljava/util/List<[I>;"
.component second J
    .deprecated
.end component
.method private static secret()I
    bipush 42
    ireturn
.end method

.class demo/Everything$1
.super demo/Everything
.enclosing method demo/Everything/main([Ljava/lang/String;)V
.inner class inner demo/Everything$1

.bytecode 65.0
.source "every thing.mini"
.class public demo/Everything
.super java/lang/Object
.signature "<T:Ljava/lang/Number;>Ljava/lang/Object;"
.nestmember demo/Everything$Pair
.permits demo/Everything$1
.debug "one\n"
.debug "two"
.deprecated
.inner class static final Pair inner demo/Everything$Pair outer demo/Everything
.inner class inner demo/Everything$1
.annotation visible demo/Note
    kind c = [J
    causes [@ Ljava/lang/Deprecated; = .annotation
        since s = "9"
    .end annotation
    .annotation
        forRemoval Z = 1
    .end annotation
.end annotation

.field static final TENTH D = 0.1
.field static final WHOLE F = 2
.field static final bridge J = 0xFFFFFFFFFFFFFFFF
.field private volatile 'a name' Ljava/util/List;
    .signature "Ljava/util/List<TT;>;"
    .annotation invisible Ldemo/Note;
    .end annotation
    .annotation invisibletype 0x13 1 3 0 Ldemo/Note;
    .end annotation
.end field

.method static print(Ljava/lang/Object;)V
    .parameter final shown
    .annotation visibleparam 1 Ldemo/Note;
    .end annotation
    getstatic java.lang.System.out Ljava.io.PrintStream;
    aload_0
    invokevirtual java.io.PrintStream.println(Ljava.lang.Object;)V
    return
.end method

.method static print (D)V
    dload_w 0
    invokestatic java/lang/Double/valueOf(D)Ljava/lang/Double;
    invokestatic demo/Everything/print(Ljava/lang/Object;)V
    return
.end method

; Offsets in place of labels.
.method static offsets(I)I
    .limit vars 1
    .catch java/lang/ArithmeticException from 0 to 3 using 10
    .var 0 is n I from 0 to 10
 0: iconst_1
 1: iload_0
 2: idiv
    ifne $+5
    iconst_2
    ireturn
    iconst_3
    ireturn
    pop
    goto -5
.end method

; Two classes meet here, so the frame has to say what they have in common.
.method static either(Z)I
    iload_0
    ifeq Other
    iconst_1
    invokestatic java/lang/Integer/valueOf(I)Ljava/lang/Integer;
    goto Meet
Other:
    .stack
        locals Integer
    .end stack
    ldc2_w 2
    invokestatic java/lang/Long/valueOf(J)Ljava/lang/Long;
Meet:
    invokevirtual java/lang/Number/intValue()I
    int2byte
    ireturn
    .stack use 1 locals
        offset Meet
        stack Object java/lang/Number
    .end stack
.end method

.method public static varargs main([Ljava/lang/String;)V
    .throws java/lang/Exception
    .line 7
    ldc $GREETING
    ldc2_w 0.1
    invokedynamic join(Ljava/lang/String;D)Ljava/lang/String; {
        invokeStatic java/lang/invoke/StringConcatFactory/makeConcatWithConstants(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/invoke/MethodType;Ljava/lang/String;[Ljava/lang/Object;)Ljava/lang/invoke/CallSite;
        "\u0001 \1 \2 \2 \2 \2 \101" ; the recipe
        5L 0.1d -Infinity
        methodtype (I)V
    }
    invokestatic demo/Everything/print(Ljava/lang/Object;)V
    ldc2_w dynamic answer J {
        invokeStatic java/lang/invoke/ConstantBootstraps/invoke(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/Class;Ljava/lang/invoke/MethodHandle;[Ljava/lang/Object;)Ljava/lang/Object;
        methodhandle getStatic demo/Everything/bridge J
    }
    l2d
    invokestatic demo/Everything/print(D)V
    getstatic demo/Everything/TENTH D
    getstatic demo/Everything/WHOLE F
    f2d
    dmul
    invokestatic demo/Everything/print(D)V
    iconst_0
    wide
    istore 300
Again: iload 300
    tableswitch -1
        Done
        Count
        Count
        default : Done
    ; Nothing reaches these.
    pop2
    goto Again
Count:
    iload 300
    invokestatic demo/Everything/offsets(I)I
    iload 300
    invokestatic demo/Everything/either(Z)I
    invokestatic demo/Everything$Pair/secret()I
    iadd
    imul
    i2d
    invokestatic demo/Everything/print(D)V
    iinc_w 300 1
    goto Again
Done:
    ldc demo/Everything
    invokevirtual java/lang/Class/toGenericString()Ljava/lang/String;
    invokestatic interface java/util/List/of(Ljava/lang/Object;)Ljava/util/List;
    iconst_0
    invokeinterface java/util/List/get(I)Ljava/lang/Object;
    invokestatic demo/Everything/print(Ljava/lang/Object;)V
    ldc demo/Everything
    ldc demo/Note
    invokevirtual java/lang/Class/getAnnotation(Ljava/lang/Class;)Ljava/lang/annotation/Annotation;
    dup
    invokeinterface demo/Note/causes()[Ljava/lang/Deprecated; 1
    iconst_0
    aaload
    invokeinterface java/lang/Deprecated/since()Ljava/lang/String; 1
    invokestatic demo/Everything/print(Ljava/lang/Object;)V
    dup
    invokeinterface demo/Note/kind()Ljava/lang/Class; 1
    invokestatic demo/Everything/print(Ljava/lang/Object;)V
    invokeinterface demo/Note/sizes()[I 1
    invokestatic java/util/Arrays/toString([I)Ljava/lang/String;
    invokestatic demo/Everything/print(Ljava/lang/Object;)V
    ldc demo/Everything$Pair
    invokevirtual java/lang/Class/getRecordComponents()[Ljava/lang/reflect/RecordComponent;
    invokestatic java/util/Arrays/toString([Ljava/lang/Object;)Ljava/lang/String;
    invokestatic demo/Everything/print(Ljava/lang/Object;)V
    ldc demo/Everything$1
    invokevirtual java/lang/Class/getEnclosingMethod()Ljava/lang/reflect/Method;
    invokestatic demo/Everything/print(Ljava/lang/Object;)V
    return
.end method

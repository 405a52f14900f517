; The class around a generated method. The test fills in each word that starts with a dollar sign.
.class Sample
.super java/util/AbstractList
.implements java/lang/Runnable
.field count I
.field static sink Ljava/lang/Object;
.field static sink Ljava/lang/Number;
.field static sink Ljava/lang/Comparable;
.field static sink Ljava/io/Serializable;
.field static sink [Ljava/lang/Object;
.field static sink [Ljava/lang/Comparable;
.field static sink [Ljava/lang/Cloneable;
.field static sink [[I
.field static sink Z

$METHOD

.method <init>()V
    aload_0
    invokespecial java/util/AbstractList/<init>()V
    return
.end method

.method public static main([Ljava/lang/String;)V
    $RECEIVER
    iconst_1
    fconst_2
    ldc2_w 3
    ldc2_w 4.0
    ldc "five"
    bipush 6
    newarray int
    bipush 7
    anewarray java/lang/String
    bipush 8
    invokestatic java/lang/Integer/valueOf(I)Ljava/lang/Integer;
    getstatic java/util/Collections/EMPTY_LIST Ljava/util/List;
    invokespecial Sample/$SIGNATURE
    return
.end method

"""Every sentence and label, in English and in Simplified Chinese.

A row holds one template for each language, and both name the same fields. Chinese terms follow the usual
translation of the JVM specification (操作数栈, 局部变量表, 符号引用).
"""

from __future__ import annotations

LANGUAGES = ("en", "zh")

# fmt: off
WORDS: dict[str, tuple[str, str]] = {
    # Phrases that other sentences are made of.
    "comma": (", ", "、"),
    "and": ("{first} and {last}", "{first} 和 {last}"),
    "space": (" ", ""),
    "result": ("its result", "结果"),
    "slot": ("slot {index}", "槽位 {index}"),
    "slots": ("slots {index} and {second}", "槽位 {index} 和 {second}"),
    "named": ("{slot} ({name})", "{slot} ({name})"),

    # Constants, loads and stores.
    "nop": ("nop does nothing.", "nop 不做任何事。"),
    "const": ("{op} pushes the constant {value}.", "{op} 把常量 {value} 压入操作数栈。"),
    "ldc": ("{op} pushes {value} from the constant pool.", "{op} 把常量池中的 {value} 压入操作数栈。"),
    "load": ("{op} pushes a copy of {slot}: {value}.", "{op} 把{slot} 中的 {value} 复制到操作数栈顶。"),
    "store": ("{op} pops {value} into {slot}.", "{op} 弹出 {value}，存入{slot}。"),
    "iinc": ("iinc adds {amount} to {slot}, from {value} to {result}. The operand stack is not used.",
             "iinc 把{slot} 加上 {amount}，从 {value} 变为 {result}，不经过操作数栈。"),

    # The operand stack, and arithmetic.
    "pop": ("{op} discards {values}.", "{op} 丢弃栈顶的 {values}。"),
    "dup": ("{op} pushes a copy of {values}.", "{op} 复制栈顶的 {values} 并压栈。"),
    "dup.reference": ("{op} copies the reference to {values}. There is still one object.",
                      "{op} 复制指向 {values} 的引用，对象仍然只有一个。"),
    "dup.under": ("{op} copies {values} and inserts the copy beneath {under}.",
                  "{op} 复制栈顶的 {values}，把副本插到 {under} 之下。"),
    "swap": ("swap exchanges {values}.", "swap 交换栈顶的 {values}。"),
    "compute": ("{op} pops {values} and pushes {result}.", "{op} 弹出 {values}，压入 {result}。"),
    "convert": ("{op} pops the {source} {value}, converts it to {target} and pushes {result}.",
                "{op} 弹出 {source} 值 {value}，转换为 {target}，压入 {result}。"),
    "compare": ("{op} compares {left} with {right} and pushes {result}.",
                "{op} 比较 {left} 与 {right}，压入 {result}。"),

    # Control.
    "if": ("{op} pops {values}, and jumps to pc {target} if {test}.",
           "{op} 弹出 {values}；若 {test} 则跳转到 pc {target}。"),
    "if.taken": ("{op} pops {values}. {test} is true, so it jumps to pc {target}.",
                 "{op} 弹出 {values}。{test} 成立，跳转到 pc {target}。"),
    "if.not_taken": ("{op} pops {values}. {test} is false, so it goes on to pc {target}.",
                     "{op} 弹出 {values}。{test} 不成立，继续执行 pc {target}。"),
    "goto": ("{op} jumps to pc {target}.", "{op} 跳转到 pc {target}。"),
    "jsr": ("{op} pushes the return address {back} and jumps to the subroutine at pc {target}.",
            "{op} 压入返回地址 {back}，跳转到 pc {target} 处的子程序。"),
    "ret": ("ret leaves the subroutine for the address in {slot}: {value}.",
            "ret 离开子程序，回到{slot} 中保存的地址 {value}。"),
    "switch": ("{op} pops {value} and jumps to the case for it, at pc {target}.",
               "{op} 弹出 {value}，跳转到对应的分支 pc {target}。"),
    "switch.default": ("{op} pops {value}, has no case for it, and jumps to the default at pc {target}.",
                       "{op} 弹出 {value}，没有对应的分支，跳转到 default 所在的 pc {target}。"),
    "return": ("{op} pops the frame of {method}.", "{op} 弹出 {method} 的栈帧。"),
    "return.value": ("{op} pops the frame of {method} and hands {value} to its caller.",
                     "{op} 弹出 {method} 的栈帧，把 {value} 交给调用者。"),
    "return.resume": ("{method} goes on at pc {target}.", "{method} 从 pc {target} 继续执行。"),

    # Objects and arrays.
    "new": ("new allocates {result} with its fields at their defaults, and pushes a reference. "
            "It is uninitialised until <init> has run.",
            "new 在堆上分配 {result}，字段取默认值，并压入它的引用。<init> 执行之前，它尚未初始化。"),
    "newarray": ("{op} pops the length {values}, allocates {result} and pushes a reference to it.",
                 "{op} 弹出长度 {values}，分配数组 {result}，压入它的引用。"),
    "arraylength": ("arraylength pops {array} and pushes its length, {result}.",
                    "arraylength 弹出 {array}，压入它的长度 {result}。"),
    "array.load": ("{op} pops {array} and the index {index}, and pushes that element: {result}.",
                   "{op} 弹出 {array} 和下标 {index}，压入该元素 {result}。"),
    "array.store": ("{op} pops {value} into element {index} of {array}.",
                    "{op} 弹出 {value}，存入 {array} 的第 {index} 号元素。"),
    "getstatic": ("getstatic pushes the static field {field}: {result}.",
                  "getstatic 压入静态字段 {field} 的值 {result}。"),
    "putstatic": ("putstatic pops {value} into the static field {field}.",
                  "putstatic 弹出 {value}，存入静态字段 {field}。"),
    "getfield": ("getfield pops {object} and pushes its field {field}: {result}.",
                 "getfield 弹出 {object}，压入它的字段 {field} 的值 {result}。"),
    "putfield": ("putfield pops {value} into the field {field} of {object}.",
                 "putfield 弹出 {value}，存入 {object} 的字段 {field}。"),
    "checkcast": ("checkcast checks that {value} can be cast to {type}, and leaves it on the stack.",
                  "checkcast 检查 {value} 能否转换为 {type}，引用留在栈顶。"),
    "instanceof": ("instanceof pops {value}, tests whether it is an instance of {type} and pushes {result}.",
                   "instanceof 弹出 {value}，判断它是否为 {type} 的实例，压入 {result}。"),
    "monitorenter": ("monitorenter pops {value} and takes its lock, waiting while another thread holds it.",
                     "monitorenter 弹出 {value} 并获取它的锁；锁被其他线程持有时等待。"),
    "monitorexit": ("monitorexit pops {value} and releases its lock.", "monitorexit 弹出 {value} 并释放它的锁。"),

    # Calls.
    "invoke": ("{op} calls {symbolic}.", "{op} 调用 {symbolic}。"),
    "call.static": ("{op} calls {selected}, a target fixed at resolution.",
                    "{op} 调用 {selected}，目标在解析时已经确定。"),
    "call.special": ("{op} calls {selected} on {receiver}, whatever the receiver's class.",
                     "{op} 在 {receiver} 上调用 {selected}，与接收者的实际类型无关。"),
    "call.virtual": ("{op} names {symbolic}; the receiver's class is {receiver}, so {selected} is selected.",
                     "{op} 的符号引用是 {symbolic}；接收者的实际类型是 {receiver}，因此选择 {selected}。"),
    "call.searched": ("{op} names {symbolic}; the receiver's class is {receiver}, "
                      "and searching {searched} selects {selected}.",
                      "{op} 的符号引用是 {symbolic}；接收者的实际类型是 {receiver}，"
                      "依次查找 {searched} 后选择 {selected}。"),
    "call.dynamic": ("invokedynamic runs the call site {site}, which a bootstrap method links on first use.",
                     "invokedynamic 执行调用点 {site}，它在首次使用时由引导方法链接。"),
    "call.arguments": ("It moves {values} from the operand stack into the new frame's slots.",
                       "{values} 从操作数栈移入新栈帧的局部变量表。"),
    "call.back": ("That code is not watched, so the next step is in {method}, which it calls.",
                  "这段代码不在观察范围内，下一步位于它所调用的 {method}。"),
    "call.unwatched": ("That code is not watched, so it runs within this step.",
                       "这段代码不在观察范围内，在这一步中执行完毕。"),
    "call.unwatched.value": ("That code is not watched, so it runs within this step, and returns {result}.",
                             "这段代码不在观察范围内，在这一步中执行完毕，返回 {result}。"),

    # Exceptions.
    "athrow": ("athrow throws {value}.", "athrow 抛出 {value}。"),
    "throws": ("{op} throws {exception}.", "{op} 抛出 {exception}。"),
    "throws.call": ("{op} calls {symbolic}, which ends in {exception}.",
                    "{op} 调用 {symbolic}，结果抛出 {exception}。"),
    "handler": ("the handler for {type} at pc {target}", "pc {target} 处捕获 {type} 的处理器"),
    "handler.any": ("any exception", "任意异常"),
    "handler.out_of_range": ("{handler} covers only pc {start} up to {end}",
                             "{handler}只覆盖 pc {start} 到 {end} 之前"),
    "handler.wrong_type": ("{handler} is for another type", "{handler}类型不匹配"),
    "handler.matched": ("{handler} matches", "{handler}匹配"),
    "handler.separator": ("; ", "；"),
    "unwind.more": ("{count} more frames are popped.", "另有 {count} 个栈帧被弹出。"),

    # Events.
    "Return": ("{method} returns.", "{method} 返回。"),
    "Return.value": ("{method} returns {value}.", "{method} 返回 {value}。"),
    "Throw": ("{exception} is thrown in {method}.", "{method} 中抛出 {exception}。"),
    "Unwind": ("{method} has no handler, so its frame is popped.", "{method} 没有异常处理器，栈帧被弹出。"),
    "Unwind.tried": ("In {method}, {tried}, so its frame is popped.", "在 {method} 中，{tried}，栈帧被弹出。"),
    "Catch": ("In {method}, {tried}: it starts with only the exception on the operand stack.",
              "在 {method} 中，{tried}：操作数栈被清空，只留下该异常。"),
    "Allocate": ("{object} is allocated on the heap: {size}.", "在堆上分配 {object}，占 {size}。"),
    "Load": ("{name} is loaded into the method area ({reason}).", "类 {name} 被加载到方法区（{reason}）。"),
    "Initialize": ("{name} is initialised ({reason}).", "类 {name} 被初始化（{reason}）。"),
    "Resolve": ("On this first use, constant #{index} is resolved to {target}.",
                "首次使用，常量 #{index} 被解析为指向 {target} 的直接引用。"),
    "Resolve.site": ("On this first use, constant #{index} is resolved, and the call site linked.",
                     "首次使用，常量 #{index} 被解析，调用点被链接。"),
    "Collect": ("The collector frees {freed} of the program's objects and keeps {kept}: "
                "the heap goes from {before} to {after}.",
                "垃圾收集器回收了程序的 {freed} 个对象，保留 {kept} 个：堆占用从 {before} 变为 {after}。"),
    "Switch": ('Thread "{source}" stops running ({reason}), and "{target}" runs.',
               "线程 {source} 让出 CPU（{reason}），切换到 {target}。"),
    "reason.resolution": ("a symbolic reference names it", "有符号引用指向它"),
    "reason.supertype": ("a subtype needs it", "它的子类型需要它"),
    "reason.verification": ("the verifier needs it", "验证时需要它"),
    "reason.library": ("the library asks for it", "类库请求了它"),
    "reason.new": ("its first instance is made", "首次创建它的实例"),
    "reason.static_field": ("a static field of it is used", "使用了它的静态字段"),
    "reason.static_method": ("a static method of it is called", "调用了它的静态方法"),
    "reason.preempted": ("its turn is over", "时间片用完"),
    "reason.blocked": ("it needs a lock that is taken", "所需的锁已被占用"),
    "reason.waiting": ("it waits", "进入等待"),
    "reason.sleeping": ("it sleeps", "进入休眠"),
    "reason.ended": ("it has ended", "已经结束"),

    # The diagram.
    "thread": ('Thread "{name}"', "线程 {name}"),
    "thread.unnamed": ("Unnamed thread {id}", "未命名线程 {id}"),
    "thread.running": ("running", "运行中"),
    "thread.RUNNABLE": ("ready", "就绪"),
    "thread.BLOCKED": ("blocked", "阻塞"),
    "thread.WAITING": ("waiting", "等待"),
    "thread.TIMED_WAITING": ("timed wait", "限时等待"),
    "thread.NEW": ("new", "新建"),
    "thread.TERMINATED": ("ended", "已结束"),
    "thread.holds": ("holds {locks}", "持有 {locks}"),
    "thread.waits": ("waits for {lock}", "等待 {lock}"),
    "frame.stack": ("operand stack", "操作数栈"),
    "frame.locals": ("local variables", "局部变量表"),
    "frame.depth": ("{depth} of {capacity}", "{depth} / {capacity}"),
    "frame.returns": ("returns to pc {pc}", "返回地址 pc {pc}"),
    "frame.first": ("first frame", "栈底"),
    "frame.pool": ("constant pool", "常量池"),
    "frame.pool_of": ("pool of {name}", "{name} 的常量池"),
    "slot.stale": ("stale", "已出作用域"),
    "slot.unset": ("unset", "未赋值"),
    "slot.uninitialized": ("uninit", "未初始化"),
    "object.size": ("size {size}", "大小 {size}"),
    "pool.symbolic": ("symbolic", "符号引用"),
    "pool.resolved": ("resolved", "已解析"),
    "pool.unused": ("no entry in use", "本条指令未使用"),
    "class.loaded": ("loaded", "已加载"),
    "class.linked": ("linked", "已链接"),
    "class.initializing": ("initialising", "初始化中"),
    "class.initialized": ("initialised", "已初始化"),
    "class.erroneous": ("erroneous", "初始化失败"),
    "class.statics": ("static fields", "静态字段"),
    "fold.frames": ("{count} more frames", "另有 {count} 个栈帧"),
    "fold.threads": ("{count} more threads", "另有 {count} 个线程"),
    "fold.classes": ("{count} more classes", "另有 {count} 个类"),
    "fold.objects": ("more objects", "更多对象"),
    "fold.items": ("{count} more", "另有 {count} 项"),

    # The viewer.
    "pane.source": ("Source", "源代码"),
    "pane.bytecode": ("Bytecode", "字节码"),
    "pane.frame": ("Frame", "当前栈帧"),
    "pane.callers": ("Callers and threads", "调用者与线程"),
    "pane.heap": ("Heap", "堆"),
    "pane.method_area": ("Method area", "方法区"),
    "pane.explanation": ("Next instruction", "下一条指令"),
    "pane.output": ("Output", "输出"),
    "pane.timeline": ("Timeline", "时间轴"),
    "ui.title": ("JVM viewer", "JVM 查看器"),
    "ui.first": ("First step", "第一步"),
    "ui.last": ("Last step", "最后一步"),
    "ui.back": ("Back", "后退"),
    "ui.step": ("Step", "单步"),
    "ui.over": ("Over", "跳过"),
    "ui.out": ("Out", "跳出"),
    "ui.play": ("Play", "播放"),
    "ui.pause": ("Pause", "暂停"),
    "ui.speed": ("Steps a second", "每秒步数"),
    "ui.position": ("step", "步"),
    "ui.panes": ("Panes", "面板"),
    "ui.theme": ("Light or dark", "浅色或深色"),
    "ui.fullscreen": ("Full screen", "全屏"),
    "ui.refold": ("Fold again", "重新折叠"),
    "ui.depth": ("call depth", "调用深度"),
    "ui.throws": ("throw", "抛出异常"),
    "ui.collections": ("collection", "垃圾收集"),
    "ui.no_source": ("This class has no source text.", "该类没有源代码。"),
    "ui.never": ("No step here runs that.", "没有任何一步执行到这里。"),
    "ui.waiting": ("Waiting for the kernel. If it has restarted, run this cell again.",
                   "正在等待内核。如果内核已重启，请重新运行此单元格。"),
    "caption": ("step {index}", "第 {index} 步"),
    "notice.truncated": ("The run was cut short by its {limit} limit: this trace is not the whole run.",
                         "运行因达到 {limit} 上限而中止：这不是完整的运行记录。"),
    "notice.deadlock": ("The run ends in a deadlock: no thread can go on.", "运行以死锁告终：没有线程能够继续执行。"),
    "notice.partial": ("This page holds steps {first} to {last} of {count}. "
                       "Choose others with save_html(path, steps=range(start, stop)).",
                       "本页只包含第 {first} 至 {last} 步（共 {count} 步）。"
                       "可用 save_html(path, steps=range(start, stop)) 选择其他范围。"),
    "notice.empty": ("The run has no steps: no watched code ran.", "运行记录为空：没有执行任何被观察的代码。"),
    "end.exit": ("Then the run ends, with exit code {code}.", "随后运行结束，退出码为 {code}。"),
}
# fmt: on


def say(lang: str, key: str, /, **fields: object) -> str:
    """The row `key` in `lang`, with its fields filled in."""
    return WORDS[key][LANGUAGES.index(lang)].format(**fields)


def listed(lang: str, items: list[str]) -> str:
    """`a`, `a and b`, or `a, b and c`."""
    if len(items) < 2:
        return "".join(items)
    return say(lang, "and", first=say(lang, "comma").join(items[:-1]), last=items[-1])


def sentences(lang: str, parts: list[str]) -> str:
    """Sentences joined into a paragraph."""
    return say(lang, "space").join(parts)

//! What a sealed VM does not have: sockets, processes, native libraries, windows and the like.
//!
//! Each is refused at a door that all its uses pass, before the library reaches code that differs
//! between systems, and with the kind of exception that a careful program already catches.

use crate::runtime::*;

const IO: &str = "java/io/IOException";
const UNSUPPORTED: &str = "java/lang/UnsupportedOperationException";

const NO_SOCKETS: NativeFn = |_, _| not_provided("java/net/SocketException", "sockets");
const NO_CHANNELS: NativeFn = |_, _| not_provided(UNSUPPORTED, "sockets");
const NO_PROCESSES: NativeFn = |_, _| not_provided(IO, "processes");
const NO_WINDOWS: NativeFn = |_, _| not_provided("java/awt/HeadlessException", "windows");
const NO_LIBRARIES: NativeFn = |_, _| not_provided(UNSUPPORTED, "native libraries");
const NO_HANDLES: NativeFn = |_, _| not_provided(UNSUPPORTED, "processes");
const NO_BEANS: NativeFn = |_, _| not_provided(UNSUPPORTED, "management beans");
const NO_PREFERENCES: NativeFn = |_, _| not_provided(UNSUPPORTED, "preferences");
const INIT: Native = Native::new("init", |_, _| give(()));

pub fn natives(class_name: &str) -> &'static [Native] {
    macro_rules! table {
        ($($class:pat => [$($native:expr),* $(,)?],)*) => {
            match class_name {
                $($class => const { &[$($native),*] },)*
                _ => &[],
            }
        };
    }
    table! {
        "java/net/SocketImpl" => [Native::new("createPlatformSocketImpl(Z)Ljava/net/SocketImpl;", NO_SOCKETS)],
        "sun/nio/ch/DefaultSelectorProvider" => [Native::new("get()Lsun/nio/ch/SelectorProviderImpl;", NO_SOCKETS)],
        "java/nio/channels/spi/SelectorProvider" => [
            Native::new("provider()Ljava/nio/channels/spi/SelectorProvider;", NO_SOCKETS),
        ],
        "java/nio/channels/spi/AsynchronousChannelProvider" => [
            Native::new("provider()Ljava/nio/channels/spi/AsynchronousChannelProvider;", NO_CHANNELS),
        ],
        "jdk/internal/net/http/HttpClientBuilderImpl" => [
            Native::new("build()Ljava/net/http/HttpClient;", NO_CHANNELS),
        ],
        "java/net/NetworkInterface" => [
            INIT,
            Native::new("getAll", NO_SOCKETS),
            Native::new("getByName0", NO_SOCKETS),
            Native::new("getByIndex0", NO_SOCKETS),
            Native::new("getByInetAddress0", NO_SOCKETS),
        ],
        // Addresses are plain values, so they work. Only `localhost` has a name.
        "java/net/InetAddress" => [
            INIT,
            Native::new("isIPv4Available", |_, _| give(true)),
            Native::new("isIPv6Supported", |_, _| give(false)),
        ],
        "java/net/Inet4Address" | "java/net/Inet6Address" => [INIT],
        "java/net/Inet4AddressImpl" => [
            Native::new("getLocalHostName", |vm, _| give(vm.new_string("localhost"))),
            Native::new("lookupAllHostAddr", |_, _| not_provided("java/net/UnknownHostException", "sockets")),
            Native::new("getHostByAddr", |_, _| not_provided("java/net/UnknownHostException", "sockets")),
            Native::new("isReachable0", NO_SOCKETS),
        ],

        "java/lang/ProcessBuilder" => [
            Native::new("start([Ljava/lang/ProcessBuilder$Redirect;)Ljava/lang/Process;", NO_PROCESSES),
        ],
        "java/lang/ProcessHandle" => [
            Native::new("current()Ljava/lang/ProcessHandle;", NO_HANDLES),
            Native::new("of(J)Ljava/util/Optional;", NO_HANDLES),
            Native::new("allProcesses()Ljava/util/stream/Stream;", NO_HANDLES),
        ],

        // The library's own native code is either written here in Rust, or refused where it is called.
        "jdk/internal/loader/NativeLibraries" => [
            Native::new("loadLibrary(Ljava/lang/String;)Ljdk/internal/loader/NativeLibrary;", |_, _| give(Ref::NULL)),
        ],
        "jdk/internal/loader/RawNativeLibraries" => [
            Native::new("load0", NO_LIBRARIES),
        ],
        "java/lang/foreign/Linker" => [
            Native::new("nativeLinker()Ljava/lang/foreign/Linker;", NO_LIBRARIES),
        ],

        "java/awt/GraphicsEnvironment" => [
            Native::new("getHeadlessProperty()Z", |_, _| give(true)),
            Native::new("getHeadlessMessage()Ljava/lang/String;", |_, _| give(Ref::NULL)),
            Native::new("checkHeadless()V", NO_WINDOWS),
            Native::new("getLocalGraphicsEnvironment()Ljava/awt/GraphicsEnvironment;", NO_WINDOWS),
        ],
        "java/awt/Toolkit" => [Native::new("getDefaultToolkit()Ljava/awt/Toolkit;", NO_WINDOWS)],
        "javax/swing/UIManager" => [
            Native::new("<clinit>()V", |_, _| give(())),
            Native::new("maybeInitialize()V", NO_WINDOWS),
        ],

        "java/lang/management/ManagementFactory" => [
            Native::new("getPlatformMXBean(Ljava/lang/Class;)Ljava/lang/management/PlatformManagedObject;", NO_BEANS),
            Native::new("getPlatformMXBeans(Ljava/lang/Class;)Ljava/util/List;", NO_BEANS),
            Native::new("getPlatformMBeanServer()Ljavax/management/MBeanServer;", NO_BEANS),
        ],
        "java/util/prefs/Preferences" => [
            Native::new("userRoot()Ljava/util/prefs/Preferences;", NO_PREFERENCES),
            Native::new("systemRoot()Ljava/util/prefs/Preferences;", NO_PREFERENCES),
        ],
    }
}

pub fn not_provided<T>(exception: &'static str, what: &str) -> Result<T> {
    raise(exception, format!("jvmlab does not provide {what}"))
}

/// `Runtime.load0` and `loadLibrary0`. The library's own classes load theirs in static initialisers,
/// and most of them, such as `java.awt.Color`, work without.
pub fn load_library(vm: &mut State, args: Args) -> Result<Value> {
    if args.reference(1).non_null().is_some_and(|caller| vm.area.class(vm.mirrored(caller)).is_trusted()) {
        return give(());
    }
    not_provided("java/lang/UnsatisfiedLinkError", &format!("native libraries: {}", vm.text(args.object(2)?)))
}

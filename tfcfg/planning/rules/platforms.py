"""What Windows, Android, iOS and POWER need, as far as the tree's .bazelrc does not say it."""

import os
import re
from collections.abc import Iterator

from tfcfg.base import Code, Finding, System, Version, listed
from tfcfg.base.writer import Symlink
from tfcfg.bazel.entries import Flag
from tfcfg.knowledge import releases
from tfcfg.knowledge.compilers import LINKERS_WITH_MMA
from tfcfg.planning.context import Context, Outcome, independently
from tfcfg.settings import keys
from tfcfg.settings.declaration import Setting

_FIRST_VC_WITH_REDUCED_OPTIMISER = (16, 4)


def windows(context: Context) -> Iterator[Flag]:
    if context.host.os != System.WINDOWS:
        return
    if context.has(releases.WINDOWS_FLAGS_ARE_GENERATED):
        yield from _base_flags(context)
    vc_version = Version.parse(context.get(keys.WINDOWS_VC_VERSION) or "0")
    if (
        context.has(releases.WINDOWS_ALWAYS_REDUCES_OPTIMISER)
        or vc_version >= _FIRST_VC_WITH_REDUCED_OPTIMISER
    ):
        why = context.because("Keeps MSVC from spending hours on Eigen's huge functions.")
        yield from why.copts("/d2ReducedOptimizeHugeFunctions")
    if context.enabled(keys.WINDOWS_OVERRIDE_EIGEN_STRONG_INLINE):
        why = context.because(
            "Inlines less, for a shorter build.", keys.WINDOWS_OVERRIDE_EIGEN_STRONG_INLINE
        )
        yield why.flag("--define=override_eigen_strong_inline=true")


def _base_flags(context: Context) -> Iterator[Flag]:
    why = context.because("Links TensorFlow as one library, as Windows builds must.")
    yield why.flag("--config=monolithic")
    yield from context.because("Silences MSVC's warnings.").copts("-w")
    if context.has(releases.WINDOWS_TRIMS_HEADERS):
        why = context.because("Keeps clashing names out of windows.h.")
        yield from why.copts("-DWIN32_LEAN_AND_MEAN")
        yield from why.copts("-DNOGDI")
    if context.has(releases.WINDOWS_NEEDS_MATH_DEFINES):
        yield context.because("Makes math.h define M_PI.").flag("--copt=-D_USE_MATH_DEFINES")
    yield context.because("Shows the command that failed.").flag("--verbose_failures")
    if context.has(releases.WINDOWS_SHARES_HOST_CONFIGURATION):
        why = context.because("Avoids compiling everything twice.")
        yield why.flag("--distinct_host_configuration=false")
    if context.has(releases.WINDOWS_SHORTENS_OBJECT_PATHS):
        why = context.because("Keeps object files' paths under Windows' length limit.")
        yield why.flag("--experimental_shortened_obj_file_path=true")
    if context.has(releases.WINDOWS_SKIPS_PY_DEPS):
        why = context.because("Makes the tests use the installed package.")
        yield why.flag("--define=no_tensorflow_py_deps=true")


def ios(context: Context) -> Iterator[Outcome]:
    enabled = context.enabled(keys.IOS)
    if context.has(releases.IOS_IS_ACTION_ENV):
        why = context.because("Whether the tree is set up for iOS.", keys.IOS)
        yield why.action_env("TF_CONFIGURE_IOS", enabled)
    if not (enabled and context.checkout.is_tensorflow):
        return
    root, lite = context.checkout.root, context.look_up(releases.IOS_FOLDER)
    packages = [f"{lite}/ios", f"{lite}/objc", f"{lite}/swift"]
    if context.has(releases.IOS_HAS_BENCHMARK):
        packages.append("tensorflow/lite/tools/benchmark/experimental/ios")
    for package in packages:
        if context.checkout.read(f"{package}/BUILD.apple") is None:
            fix = "Restore the file, or turn iOS off."
            raise context.refuse(keys.IOS, f"this tree has no {package}/BUILD.apple", fix=fix)
        yield Symlink(root / package / "BUILD", "BUILD.apple")
    for folder, podspec in (("objc", "TensorFlowLiteObjC"), ("swift", "TensorFlowLiteSwift")):
        yield Symlink(root / f"{podspec}.podspec", f"{lite}/{folder}/{podspec}.podspec")


def power(context: Context) -> Iterator[Flag]:
    if context.host.arch != "ppc64le":
        return
    if context.has(releases.POWER_LIMITS_OPENMP):
        why = context.because("OpenBLAS would start a thread for each of POWER's many cores.")
        yield why.action_env("OMP_NUM_THREADS", "1")
    if context.has(releases.POWER_DISPATCHES_MMA):
        setting = (
            keys.COMPILER_PATH if context.assignment(keys.COMPILER_PATH) else keys.ENVIRONMENT_CXX
        )
        program = context.get(setting) or context.host.which("gcc")
        if program:
            with context.errors_point_at(setting):
                yield from _gcc_flags(context, program)


def _gcc_flags(context: Context, program: str) -> Iterator[Flag]:
    # Upstream goes by the banner's first word, so a prefixed GCC gets none of this.
    if not re.match(r"\s*(gcc|g\+\+)\s", context.host.run([program, "--version"]).checked().stdout):
        return
    if context.has(releases.POWER_LINKS_WITH_GOLD):
        yield context.because("GCC links with gold on POWER.").flag("--linkopt=-fuse-ld=gold")
    banner = context.host.run([program, "-Wl,-version"]).checked().stdout
    linker = Version.search(banner, after=r"GNU ld (?:version |\(.*\) )")
    if linker and LINKERS_WITH_MMA.covers(linker):
        why = context.because("This linker lets Eigen pick POWER10's matrix unit at run time.")
        yield why.flag("--copt=-DEIGEN_ALTIVEC_ENABLE_MMA_DYNAMIC_DISPATCH=1")


def android(context: Context) -> Iterator[Outcome]:
    if context.enabled(keys.ANDROID_ENABLED):
        yield from independently(context, _ndk, _sdk)


def _ndk(context: Context) -> Iterator[Flag]:
    ndk = _folder(context, keys.ANDROID_NDK_PATH, f"{_default_sdk(context)}/ndk-bundle")
    properties = context.host.read_text(f"{ndk}/source.properties") or ""
    revision = re.search(r"Pkg\.Revision *= *([0-9]+)", properties)
    if not revision:
        raise context.not_found(
            keys.ANDROID_NDK_PATH, f"{ndk} has no source.properties with a revision"
        )
    why = context.because("Where the Android NDK is.", keys.ANDROID_NDK_PATH)
    yield why.action_env("ANDROID_NDK_HOME", ndk)
    if context.has(releases.NDK_REVISION_IS_API_LEVEL):
        yield why.action_env("ANDROID_NDK_API_LEVEL", revision[1])
        return
    if context.has(releases.NDK_HAS_PLATFORM_LIST):
        if not context.host.exists(f"{ndk}/meta/platforms.json"):
            raise context.not_found(keys.ANDROID_NDK_PATH, f"{ndk} has no meta/platforms.json")
        yield why.action_env("ANDROID_NDK_VERSION", revision[1])
    default = context.look_up(releases.DEFAULT_NDK_API_LEVEL)
    level = context.get(keys.ANDROID_NDK_API_LEVEL) or default
    if context.has(releases.NDK_HAS_PLATFORM_FOLDERS):
        _installed(context, keys.ANDROID_NDK_API_LEVEL, f"{ndk}/platforms", "android-", default)
    why = context.because(
        "The oldest Android that native code runs on.", keys.ANDROID_NDK_API_LEVEL
    )
    yield why.action_env("ANDROID_NDK_API_LEVEL", level)


def _sdk(context: Context) -> Iterator[Flag | Finding]:
    sdk = _folder(context, keys.ANDROID_SDK_PATH, _default_sdk(context))
    of_the_sdk = (keys.ANDROID_SDK_PATH, keys.ANDROID_API_LEVEL, keys.ANDROID_BUILD_TOOLS_VERSION)
    # ANDROID_API_LEVEL is exported for the NDK too, so a variable alone does not ask for an SDK.
    given = filter(None, map(context.assignment, of_the_sdk))
    is_asked_for = any(each.key == keys.ANDROID_SDK_PATH.key or not each.variable for each in given)
    if not is_asked_for and not context.host.list_dir(f"{sdk}/platforms"):
        yield Code("no-android-sdk").finding(
            f"{sdk} holds no Android SDK, so only native code such as Lite's can be built",
            fix=f"For Java code or an .aar, set {context.names(keys.ANDROID_SDK_PATH)}.",
        )
        return
    for part in ("platforms", "build-tools"):
        if not context.host.list_dir(f"{sdk}/{part}"):
            raise context.not_found(keys.ANDROID_SDK_PATH, f"{sdk} has no {part}")
    tools = _installed(context, keys.ANDROID_BUILD_TOOLS_VERSION, f"{sdk}/build-tools", "")
    level = _installed(context, keys.ANDROID_API_LEVEL, f"{sdk}/platforms", "android-")
    why = context.because(
        "The version of the Android SDK's build tools.", keys.ANDROID_BUILD_TOOLS_VERSION
    )
    yield why.action_env("ANDROID_BUILD_TOOLS_VERSION", tools)
    why = context.because("The platform that Java code compiles against.", keys.ANDROID_API_LEVEL)
    yield why.action_env("ANDROID_SDK_API_LEVEL", level)
    yield context.because("Where the Android SDK is.", keys.ANDROID_SDK_PATH).action_env(
        "ANDROID_SDK_HOME", sdk
    )


def _default_sdk(context: Context) -> str:
    environ = context.host.environ
    home = environ.get("APPDATA" if context.host.os == System.WINDOWS else "HOME", "~")
    return os.path.join(home, "library" if context.host.os == System.MACOS else "", "Android/Sdk")


def _folder(context: Context, setting: Setting[str], default: str) -> str:
    return context.get(setting) or default.replace("\\", "/")


def _installed(
    context: Context, setting: Setting[str], folder: str, prefix: str, default: str | None = None
) -> str:
    """The chosen one of the versions in a folder; by default the highest."""
    names = [name for name in context.host.list_dir(folder) if name.startswith(prefix)]
    versions = sorted((name.removeprefix(prefix) for name in names), key=_numbers)
    chosen = context.get(setting) or default or "".join(versions[-1:])
    if chosen not in versions:
        raise context.refuse(
            setting,
            f"{folder} has no {prefix}{chosen}",
            fix=f"Install it, or set {context.names(setting)} to one it has: {listed(versions)}.",
        )
    return chosen


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"[0-9]+", version)]

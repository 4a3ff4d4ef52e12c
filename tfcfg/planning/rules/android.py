"""The Android NDK and SDK."""

import os
import re
from collections.abc import Iterator

from tfcfg.base.findings import Code, Finding, listed
from tfcfg.base.systems import System
from tfcfg.bazel.entries import Flag
from tfcfg.knowledge import releases
from tfcfg.planning.context import Context, Outcome, independently
from tfcfg.settings import keys
from tfcfg.settings.declaration import Setting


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

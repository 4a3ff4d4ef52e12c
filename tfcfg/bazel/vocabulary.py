"""The little that tfcfg knows of Bazel's commands and flags.

Bazel has over a thousand flags. These lists hold the families that people write in rc files, and
the tests compare them with the table that Bazel itself prints.
"""

from __future__ import annotations


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


_PARENTS = {
    "aquery": "build",
    "canonicalize-flags": "build",
    "clean": "build",
    "config": "build",
    "coverage": "test",
    "cquery": "test",
    "fetch": "test",
    "info": "build",
    "mobile-install": "build",
    "print_action": "build",
    "run": "build",
    "test": "build",
    "vendor": "test",
}
COMMANDS = frozenset(
    {*_PARENTS, "analyze-profile", "build", "dump", "help", "license", "mod", "query"}
    | {"shutdown", "sync", "version"}
)

SECTIONS = COMMANDS | {"always", "common", "startup"}
"""The words that can start a line of options."""

SHORT_FLAGS = {
    "-c": "--compilation_mode",
    "-j": "--jobs",
    "-k": "--keep_going",
    "-k-": "--nokeep_going",
    "-s": "--subcommands",
    "-t": "--cache_test_results",
    "-t-": "--nocache_test_results",
}

RENAMED = {
    "experimental_remote_build_event_upload": "remote_build_event_upload",
    "experimental_strict_action_env": "incompatible_strict_action_env",
}

# Each sets one variable, as `--define=NAME=value` does, and leaves the others alone.
PER_VARIABLE = _names(
    """action_env build_metadata define flag_alias host_action_env local_resources override_module
    override_repository remote_default_exec_properties repo_env run_env strategy test_env"""
)

# Each use adds to the earlier ones.
_ACCUMULATING = _names(
    """aspects bazelrc config credential_helper deleted_packages distdir extra_toolchains features
    flaky_test_attempts host_features host_jvm_args modify_execution_info output_groups registry
    runs_per_test sandbox_add_mount_pair sandbox_block_path sandbox_tmpfs_path
    sandbox_writable_path strategy_regexp ui_event_filters"""
)
_ACCUMULATING_ENDINGS = ("opt", "_arg", "_cpus", "_header", "_keywords")

# The last use wins.
_SINGLE_VALUED = _names(
    """apple_platform_type bes_backend color compilation_mode compiler cpu curses disk_cache
    dynamic_mode explain fission force_python host_compilation_mode host_force_python host_platform
    jobs loading_phase_threads local_cpu_resources local_ram_resources local_test_jobs lockfile_mode
    output output_base output_user_root platform_suffix platforms profile python_path remote_cache
    remote_download_outputs remote_executor remote_instance_name repository_cache run_under
    show_result strip symlink_prefix test_output test_summary workspace_status_command"""
)
_SINGLE_VALUED_ENDINGS = (
    *("_compiler", "_cpu", "_filter", "_filters", "_json_file", "_minimum_os", "_retries"),
    *("_secs", "_strategy", "_timeout", "_top", "_url", "_version"),
)

_SWITCHES = _names(
    """announce_rc cache_test_results distinct_host_configuration home_rc ignore_all_rc_files
    keep_going stamp subcommands system_rc verbose_failures workspace_rc"""
)


def sections_of(command: str) -> list[str]:
    """The first words of the rc lines that apply to a command, weakest first."""
    parent = _PARENTS.get(command)
    return [*(sections_of(parent) if parent else ["always", "common"]), command]


def is_starlark(name: str) -> bool:
    """Whether a flag is a build setting, such as `@local_config_cuda//:enable_cuda`."""
    return name.removeprefix("no").startswith(("//", "@"))


def accumulates(name: str) -> bool:
    return name in _ACCUMULATING or (name.endswith(_ACCUMULATING_ENDINGS) and not is_starlark(name))


def takes_value(name: str) -> bool:
    """Whether `--name word` means `--name=word`."""
    if is_switch(name) or is_starlark(name):
        return False
    return (
        name in PER_VARIABLE
        or name in _SINGLE_VALUED
        or name.endswith(_SINGLE_VALUED_ENDINGS)
        or accumulates(name)
    )


def is_switch(name: str) -> bool:
    """Whether a flag is known, or named, as one that is either on or off."""
    return name in _SWITCHES or name.startswith(("no", "enable_", "incompatible_"))

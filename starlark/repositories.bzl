"""For WORKSPACE files: the repository that holds the plan."""

load(":private/bazel_version.bzl", "BAZEL_IS_SUPPORTED")  # @unused
load(":private/local_config_tf.bzl", "local_config_tf_repository")
load(":private/repository.bzl", "config_repository")
load(":private/stand_ins.bzl", "group_stand_ins", "stand_in_repository")

def tfcfg_configure(
        name = "tfcfg_config",
        config = "//:tf_configure.json",
        local_config_tf = False,
        stand_ins = []):
    """Declares a repository with the plan as constants, `config_setting`s and select helpers.

    Args:
      name: The repository's name. The macros of cc.bzl look for the default.
      config: The file that `tfcfg write` generates with `starlark: true`.
      local_config_tf: Also declares `@local_config_tf`, with the names that projects in the style
        of tensorflow/custom-op use.
      stand_ins: Repositories to declare, such as `com_google_absl`, whose labels resolve to the
        installed TensorFlow's own copy. A whole label, in any repository, stands for TensorFlow.
    """
    config_repository(name = name, config = config)
    if local_config_tf:
        local_config_tf_repository(name = "local_config_tf", config_repository = name)
    for repository, targets in group_stand_ins(stand_ins).items():
        # Bazel would keep one of the two in silence.
        if native.existing_rule(repository):
            fail(("@{} is among the `stand_ins`, but WORKSPACE has declared it already. " +
                  "Delete that declaration, or call tfcfg_configure before it.").format(repository))
        stand_in_repository(
            name = repository,
            config = config,
            config_repository = name,
            stands_for = repository,
            targets = targets,
        )

"""For MODULE.bazel files: the extension that declares `@tfcfg_config`."""

load(":private/local_config_tf.bzl", "local_config_tf_repository")
load(":private/repository.bzl", "config_repository")
load(":private/stand_ins.bzl", "group_stand_ins", "stand_in_repository")

# No other spelling means the root module from inside another.
# buildifier: disable=canonical-repository
_ROOT_CONFIG = Label("@@//:tf_configure.json")

def _tfcfg_impl(mctx):
    # One build has one configuration, so only the root module has a say.
    tags = [tag for module in mctx.modules if module.is_root for tag in module.tags.configure]
    if len(tags) > 1:
        fail("tfcfg.configure() is called {} times in MODULE.bazel. Keep one.".format(len(tags)))
    config = tags[0].config if tags else _ROOT_CONFIG
    config_repository(name = "tfcfg_config", config = config)
    local_config_tf_repository(name = "local_config_tf", config_repository = "tfcfg_config")
    for repository, targets in group_stand_ins(tags[0].stand_ins if tags else []).items():
        stand_in_repository(
            name = repository,
            config = config,
            config_repository = "tfcfg_config",
            stands_for = repository,
            targets = targets,
        )

_configure = tag_class(
    attrs = {
        "config": attr.label(
            default = _ROOT_CONFIG,
            doc = "The file that `tfcfg write` generates with `starlark: true`.",
        ),
        "stand_ins": attr.string_list(
            doc = "Repositories, such as `com_google_absl`, whose labels resolve to the installed " +
                  "TensorFlow's own copy. Name each in `use_repo` too.",
        ),
    },
)

tfcfg = module_extension(
    implementation = _tfcfg_impl,
    tag_classes = {"configure": _configure},
    doc = "Declares `@tfcfg_config`, which holds the plan, `@local_config_tf` and the stand-ins.",
)

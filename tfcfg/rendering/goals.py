"""The Bazel command that builds the products, with the arguments that the user adds."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from tfcfg.base import Code, System, Version, listed
from tfcfg.bazel.syntax import Role, scan_options
from tfcfg.checkout import Checkout
from tfcfg.knowledge import products, releases
from tfcfg.knowledge.products import BAZEL_HAS_REMOTE_DOWNLOAD_OUTPUTS, Product
from tfcfg.knowledge.trees import OWN_LOCK
from tfcfg.resolved import Resolved
from tfcfg.settings import Settings, keys
from tfcfg.settings.layers import in_force

PRODUCTS = tuple(map(str, Product))
PYWRAP_BINARIES = "//tensorflow/python:pywrap_tensorflow_binaries"

_PIP = "//tensorflow/tools/pip_package"
_C_ARCHIVE = "//tensorflow/tools/lib_package:libtensorflow"
_PYWRAP = "USE_PYWRAP_RULES"
_EXCLUSIONS = ("-//", "-@", "-:")
_DEVICE_CONFIGS = ("android", "elinux", "ios")
_LIBRARY_NAMES = {System.LINUX: "lib{}.so", System.MACOS: "lib{}.dylib", System.WINDOWS: "{}.dll"}


class Recipe(NamedTuple):
    """How one product is built. What the rc file says is not repeated."""

    options: tuple[str, ...]
    typed_targets: tuple[str, ...]
    """For a user who runs Bazel by hand."""
    results: tuple[str, ...]
    """The targets whose files `tfcfg build` delivers."""
    headers: tuple[str, ...] = ()
    """The targets whose files are headers."""
    dependencies: tuple[str, ...] = ()
    """Libraries that are delivered only if a result is linked to them."""
    groups: tuple[str, ...] = ()
    """The output groups of the results that are delivered too."""
    packager: tuple[str, ...] = ()
    """The program that then makes the wheel, and its options. It takes a folder before those."""

    @property
    def targets(self) -> tuple[str, ...]:
        return (*self.results, *self.dependencies, *self.headers)


def build_commands(checkout: Checkout, resolved: Resolved, product: str) -> list[list[str]]:
    """To be run in turn, at the top of the workspace."""
    if product not in PRODUCTS:
        raise ValueError(f"product must be one of {', '.join(PRODUCTS)}, not {product!r}")
    if not checkout.is_tensorflow:
        return [["bazel", "build", *common_options(checkout, resolved), "//..."]]
    recipe = recipe_for(checkout, resolved, Product(product))
    commands = [["bazel", "build", *recipe.options, *recipe.typed_targets]]
    if recipe.packager:
        program, *options = recipe.packager
        commands.append([program, "dist", *options])
    return commands


def common_options(checkout: Checkout, resolved: Resolved) -> tuple[str, ...]:
    """What the command line must say for any target of the workspace."""
    options = ["--config=opt"] if resolved.needs_opt_config else []
    if checkout.is_tensorflow and _PYWRAP not in resolved.variables:
        if releases.has(checkout.release, releases.PYWRAP_IS_ASKED_FOR):
            options.append(f"--repo_env={_PYWRAP}=1")
    return tuple(options)


def uses_pywrap(checkout: Checkout, resolved: Resolved) -> bool:
    """Any value but the empty one turns it on."""
    value = resolved.variables.get(_PYWRAP)
    return releases.has(checkout.release, releases.PYWRAP) if value is None else bool(value)


def recipe_for(checkout: Checkout, resolved: Resolved, product: Product) -> Recipe:
    options = common_options(checkout, resolved)
    if product == Product.LITE:
        return _lite(checkout, resolved, options)
    # Without this config the result is linked to the CUDA libraries in Bazel's own folders.
    if resolved.cuda and "cuda_wheel" in checkout.configs:
        options += ("--config=cuda_wheel",)
    if product == Product.WHEEL:
        return _wheel(checkout, resolved, options)
    return _library(checkout, resolved, product, options)


def _wheel(checkout: Checkout, resolved: Resolved, options: tuple[str, ...]) -> Recipe:
    by_release = not releases.has(checkout.release, releases.PACKAGES_WITH_SCRIPT)
    if _declares(checkout, f"{_PIP}:wheel", otherwise=by_release):
        return Recipe(options, (f"{_PIP}:wheel",), (f"{_PIP}:wheel",))
    name = ["--project_name", resolved.wheel_name.value] if resolved.wheel_name else []
    script = (f"{_PIP}:build_pip_package",)
    packager = (f"bazel-bin/{_PIP[2:]}/build_pip_package", *name)
    return Recipe(options, script, script, packager=packager)


def _library(
    checkout: Checkout, resolved: Resolved, product: Product, options: tuple[str, ...]
) -> Recipe:
    headers = _declared(checkout, products.C_HEADERS)
    groups: tuple[str, ...] = ()
    if product == Product.CXX:
        own_headers = _declared(checkout, [products.CXX_HEADERS])
        headers += own_headers
        groups = () if own_headers else (products.HEADER_GROUP,)
    if uses_pywrap(checkout, resolved):  # The wheel's own libraries, which have both APIs.
        return Recipe(options, (PYWRAP_BINARIES,), (PYWRAP_BINARIES,), headers)
    typed = tuple(library_targets(checkout, resolved.os, product))
    library = _library_label(checkout, resolved.os, product)
    if resolved.os == System.WINDOWS:
        groups += (products.IMPORT_LIBRARY_GROUP,)
        return Recipe(options, typed, (library,), headers, groups=groups)
    results = (library, _C_ARCHIVE) if _C_ARCHIVE in typed else (library,)
    framework = _declared(checkout, products.FRAMEWORK)[:1]
    return Recipe(options, typed, results, headers, framework, groups)


def library_targets(checkout: Checkout, system: System, product: str) -> list[str]:
    """What a user builds by hand for `c` or `c++`, in a tree without pywrap."""
    targets = [library := _library_label(checkout, system, product)]
    if system == System.WINDOWS:
        targets += _declared(checkout, [library.replace(".dll", "_dll_import_lib")])
    elif product == Product.C and _declares(checkout, _C_ARCHIVE, otherwise=True):
        return [_C_ARCHIVE]
    if product == Product.CXX and products.INSTALL_HEADERS_WORKS.covers(checkout.release):
        targets.append("//tensorflow:install_headers")
    return list(dict.fromkeys(targets))


def _library_label(checkout: Checkout, system: System, product: str) -> str:
    by_system = releases.has(checkout.release, releases.NAMES_LIBRARIES_BY_SYSTEM)
    name = "tensorflow_cc" if product == Product.CXX else "tensorflow"
    return "//tensorflow:" + _LIBRARY_NAMES[system if by_system else System.LINUX].format(name)


def _lite(checkout: Checkout, resolved: Resolved, options: tuple[str, ...]) -> Recipe:
    labels = _declared(checkout, products.LITE)
    if not (labels or checkout.read("tensorflow/BUILD")):
        labels = products.LITE[:1]
    is_for_device = any(name.startswith(_DEVICE_CONFIGS) for name in resolved.configs_in_effect)
    system = System.LINUX if is_for_device else resolved.os
    # A name without a suffix is a filegroup, which hides the output groups of its library.
    results = tuple(
        re.sub(r"(?<=:)\w+$", lambda name: _LIBRARY_NAMES[system].format(name[0]), label)
        for label in labels
    )
    groups = [products.HEADER_GROUP]
    if system == System.WINDOWS:
        groups.append(products.IMPORT_LIBRARY_GROUP)
    return Recipe(options, labels or products.LITE[:1], results, groups=tuple(groups))


def _declared(checkout: Checkout, labels: Sequence[str]) -> tuple[str, ...]:
    """Those of the labels that the tree has."""
    return tuple(label for label in labels if _declares(checkout, label, otherwise=False))


def _declares(checkout: Checkout, label: str, *, otherwise: bool) -> bool:
    package, _, target = label.removeprefix("//").partition(":")
    text = checkout.read(f"{package}/BUILD")
    return bool(re.search(rf'\bname *= *"{re.escape(target)}"', text)) if text else otherwise


class Goals(NamedTuple):
    options: tuple[str, ...]
    """For the command line. Only those without which nothing is delivered follow the user's."""
    user_options: tuple[str, ...]
    recipes: Mapping[Product, Recipe]
    user_targets: tuple[str, ...]

    @property
    def targets(self) -> tuple[str, ...]:
        labels = [label for recipe in self.recipes.values() for label in recipe.targets]
        return (*dict.fromkeys(labels), *self.user_targets)

    def arguments(self, *options: str) -> list[str]:
        """What follows `bazel build`, with these further options."""
        excludes = any(target.startswith("-") for target in self.targets)
        return [*self.options, *options, *(["--"] if excludes else []), *self.targets]


def goals_of(
    checkout: Checkout,
    resolved: Resolved,
    settings: Settings,
    products: Sequence[str] = (),
    arguments: Sequence[str] = (),
) -> Goals:
    """Targets among the `arguments` take the place of the `products` setting."""
    user_options, targets = _split(arguments)
    if not checkout.is_tensorflow:
        if products:
            raise Code("bad-build-request").error(
                f"only a TensorFlow checkout has the product {listed(products)}",
                fix="In this workspace, name the targets after `--`.",
            )
        if all(target.startswith("-") for target in targets):
            targets.insert(0, "//...")
    elif named := [target for target in targets if target in PRODUCTS]:
        raise Code("bad-build-request").error(
            f"{named[0]} is a product, and no target of Bazel's", fix=f"Write --product {named[0]}."
        )
    elif not (products or targets):
        products = products_in(settings, checkout.release)
    elif (wheel := recipe_for(checkout, resolved, Product.WHEEL).results[0]) in targets:
        # Named as in upstream's instructions, it is still packaged and checked as the product.
        products, targets = [*products, Product.WHEEL], [t for t in targets if t != wheel]
    recipes = {Product(name): recipe_for(checkout, resolved, Product(name)) for name in products}
    for product, recipe in recipes.items():
        _refuse_if_unusable(checkout, resolved, product, recipe)
    options = [
        *common_options(checkout, resolved),
        *(option for recipe in recipes.values() for option in recipe.options),
        *_ignoring_earlier_wheels(checkout, resolved),
    ]
    # A config that is named twice would be expanded twice.
    user_options = [o for o in user_options if not (o.startswith("--config=") and o in options)]
    groups = [f"--output_groups=+{name}" for recipe in recipes.values() for name in recipe.groups]
    needed = (*dict.fromkeys(groups), *_downloading_results(checkout, resolved, recipes.values()))
    all_options = (*dict.fromkeys(options), *user_options, *needed)
    return Goals(all_options, tuple(user_options), recipes, tuple(targets))


def _refuse_if_unusable(
    checkout: Checkout, resolved: Resolved, product: Product, recipe: Recipe
) -> None:
    """Refuse a library that the tree lacks, or that no program could be linked to."""
    release = f"TensorFlow {checkout.release.series}"
    if not recipe.results:
        raise Code("bad-build-request").error(
            f"this tree of {release} has no target for a shared library of TensorFlow Lite",
            fix="Build lite from a later release, which also runs the models of this one.",
        )
    if resolved.os != System.WINDOWS or product == Product.WHEEL:
        return
    if any(label.endswith(".so") for label in recipe.results):
        raise Code("bad-build-request").error(
            f"{release} has no target for a Windows DLL of the product {product}",
            fix="Use a later release: c and c++ have one from 1.14. For the C++ library of 1.10, "
            "run `tfcfg cmake`.",
        )
    if product == Product.CXX and uses_pywrap(checkout, resolved):
        raise Code("bad-build-request").error(
            f"on Windows, {release} with USE_PYWRAP_RULES does not export the C++ API",
            fix="Build the product c, which it does export, or build c++ from 2.19 or earlier.",
        )


def _downloading_results(
    checkout: Checkout, resolved: Resolved, recipes: Iterable[Recipe]
) -> list[str]:
    """Bazel may leave in a cache what it is not told to fetch, and Bazel 7 does so by default."""
    resources = resolved.resources
    # A packaging script and a library's links lead to files that are no target's own.
    if not any(recipe.packager or recipe.dependencies for recipe in recipes):
        return ["--remote_download_outputs=toplevel"] if resources.downloads == "minimal" else []
    has_cache = resources.disk_cache or resources.remote_cache or resources.remote_executor
    has_option = BAZEL_HAS_REMOTE_DOWNLOAD_OUTPUTS.covers(checkout.release)
    if resources.downloads or (has_cache and has_option):
        return ["--remote_download_outputs=all", "--build_runfile_links"]
    return []


def _ignoring_earlier_wheels(checkout: Checkout, resolved: Resolved) -> list[str]:
    """From 2.19 the wheels in dist/ join the tree's Python requirements, unless a lock is named.

    A wheel that the user put there is meant to, and then the folder is left in force.
    """
    python = resolved.python.version
    reads_dist = 'local_wheel_dist_folder = "dist"' in (checkout.read("WORKSPACE") or "")
    if not (reads_dist and python) or OWN_LOCK in resolved.variables:
        return []
    lock = checkout.root / f"requirements_lock_{python.value.replace('.', '_')}.txt"
    wheels = [path.name for path in checkout.root.glob("dist/*.whl")]
    checksums = checkout.read("dist/SHA256SUMS") or ""
    are_results = wheels and all(name in checksums for name in wheels)
    return [f"--repo_env={OWN_LOCK}={lock.as_posix()}"] if are_results and lock.is_file() else []


def products_in(settings: Settings, release: Version) -> list[str]:
    """Those that the settings ask for."""
    chosen = in_force(settings, keys.PRODUCTS, release)
    named = list(chosen.value or ()) if chosen and not chosen.problem else []
    return named if chosen and named and not chosen.adds else [Product.WHEEL, *named]


def _split(arguments: Sequence[str]) -> tuple[list[str], list[str]]:
    """Bazel's options, and its target patterns."""
    options, targets = [], []
    for _index, role, word in scan_options(arguments):
        if role is Role.UNFINISHED:
            raise Code("bad-build-request").error(
                f"{word} needs a value", fix=f"Write {word}=VALUE."
            )
        if role is Role.TARGET or word.startswith(_EXCLUSIONS) or not word.startswith("-"):
            targets.append(word)
        elif role is not Role.END_OF_OPTIONS:
            options.append(word)
    return options, targets

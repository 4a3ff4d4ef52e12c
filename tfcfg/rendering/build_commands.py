"""The commands that build the wheel or a library. The tree's BUILD files outrank its number."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from tfcfg.base.systems import System
from tfcfg.checkout import Checkout
from tfcfg.knowledge import products, releases
from tfcfg.knowledge.products import Product
from tfcfg.resolved import Resolved

PRODUCTS = tuple(map(str, Product))
PYWRAP_BINARIES = "//tensorflow/python:pywrap_tensorflow_binaries"

_PIP = "//tensorflow/tools/pip_package"
_C_ARCHIVE = "//tensorflow/tools/lib_package:libtensorflow"
_PYWRAP = "USE_PYWRAP_RULES"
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

"""`tfcfg cmake`."""

from collections.abc import Iterator

import click

from tfcfg.bazel.redaction import redacted
from tfcfg.cli.generated import Mode, mode_options
from tfcfg.cli.options import Request, plan_options
from tfcfg.cmake import CMakePlan, make_cmake_plan, outputs, protect_own_scripts
from tfcfg.cmake.scripts import BUILD, CONFIGURE


@click.command("cmake", short_help="Write the scripts of the Windows CMake build (1.1 to 1.10).")
@plan_options
@mode_options
def command(request: Request, **flags: bool) -> None:
    """Write configure.bat, build.bat and tfcfg-cache.cmake at the top of a TensorFlow checkout.

    They build tensorflow/contrib/cmake with Visual Studio: run configure.bat, then build.bat.
    On Windows the tools are looked for. Elsewhere, the Windows machine's paths are taken as given.

    It reads python.path, cuda.*, cpu.target, mkl, jobs, memory and the cmake.* settings, which
    `tfcfg schema` lists. For tensorflow.dll: --set cmake.shared_library=true
    """
    root, mode = request.root(), Mode(**flags)
    settings = request.settings(root)
    if mode.writes:
        request.get_source(root, settings)
    plan = make_cmake_plan(root, settings, host=request.host())
    if mode.writes:
        protect_own_scripts(plan.checkout)
    options = [
        {"option": redacted(f"-D{e.name}={e.value}"), "source": e.source, "setting": e.setting}
        for e in plan.entries
    ]
    mode.deliver(
        outputs(plan),
        root=root,
        text="\n".join(f"==> {name} <==\n{text}" for name, text in plan.files().items()),
        findings=plan.findings,
        summary=_summary(plan),
        options=options,
        facts=plan.facts,
    )


def _summary(plan: CMakePlan) -> Iterator[str]:
    chosen = plan.choices
    rows = {
        "TensorFlow": plan.release,
        "Visual Studio": f"{chosen.visual_studio.year}, {chosen.build_type}, x64",
        "Targets": ", ".join(chosen.targets),
        "Python": chosen.python.path or "CMake's choice",
        "GPU": f"CUDA {chosen.cuda.version}" if chosen.cuda else "none",
        "SIMD": chosen.arch_flag or "no flag",
    }
    yield from (f"  {name:<15}{value}" for name, value in rows.items())
    yield f"On Windows, run {CONFIGURE} and then {BUILD}."

"""Trying a wheel or an installed package: in a virtual environment of its own, it is imported."""

import os
import re
import shlex
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

import attrs
from packaging.utils import InvalidWheelFilename, parse_wheel_filename

from tfcfg.base import Code, InputError, listed
from tfcfg.host import Completed
from tfcfg.host.interpreters import describe_interpreter, find_module
from tfcfg.knowledge.release_table import runtime_pins
from tfcfg.verify.fact import version_in
from tfcfg.verify.running import GPU, TRIALS, NotRunError, Program, Trial, TrialError, machines_for
from tfcfg.verify.targets import is_for


@attrs.define
class WheelTrial(Trial):
    python: str | None
    """The interpreter to use. By default, any of the wheel's version."""

    def ways_to_use(self) -> Mapping[str, Callable[[], Program]]:
        return {"the Python package": self._installed}

    def check_system(self) -> None:
        if self.source.kind == "wheel":
            self._check_tags()
        super().check_system()

    def _installed(self) -> Program:
        if not is_for(self.facts, self.host.arch):
            raise NotRunError(f"it needs a Python for {self.facts.arch.value}")
        home, environ, doubt = self.scratch / "environment", self.environ(), None
        base = self._make_environment(home, environ)
        python = str(home / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))
        if self.source.site:
            doubt = NotRunError("it does not import, and its dependencies may be the cause")
        else:
            doubt = self._install(python, environ)
        ops, host = [op.name for op in self.package.ops], self.host.with_environ(environ)
        if ops and not doubt and not find_module(host, python, "tensorflow"):
            fix = "Name an interpreter that has the ops' TensorFlow with --python."
            doubt = NotRunError(f"it requires no TensorFlow, and {base} cannot load it", fix=fix)
        if doubt:
            # The interpreter's own packages stand in, which is all that there is offline.
            borrowed = [self.source.site or "", *describe_interpreter(self.host, base).site_folders]
            site = describe_interpreter(self.host, python).site_folders[-1 * (os.name == "nt")]
            Path(site, "borrowed.pth").write_bytes(b"\n".join(map(os.fsencode, borrowed)))
        loading = TRIALS["load_ops"].format(names=ops) if ops else TRIALS["import_wheel"]
        argv = [python, "-B", "-c", loading + TRIALS["compute"], str(self.source.site or home)]
        return Program(argv, [python, "-B", "-c", TRIALS["wheel_control"]], environ, doubt)

    def _make_environment(self, home: Path, environ: Mapping[str, str]) -> str:
        """Return the interpreter that made it."""
        wanted, done = self.facts.python.value, None
        number = wanted and wanted.removesuffix("-ft")
        planned = self.plan and self.plan.resolved.python.path
        usual = [
            *([planned.value] if planned else []),
            *(f"python{wanted}".replace("-ft", "t"), "python3", "python", sys.executable),
            *self.downloaded("*python*/bin/python3"),
            *self.downloaded("*python*/python.exe"),
        ]
        for python in filter(None, map(self.host.which, [self.python] if self.python else usual)):
            with suppress(InputError):
                version = describe_interpreter(self.host, python).version
                if number in (None, str(version.series)):
                    module = "venv" if version.major > 2 else "virtualenv"
                    done = self.execute([python, "-m", module, "--clear", str(home)], environ)
                    if not done.status:
                        return python
        raise NotRunError(
            f"no Python {wanted or 'at all'} that can make a virtual environment was found",
            done,
            fix="Install one, with its venv module, then run: tfcfg verify --run --python PYTHON",
        )

    def _install(self, python: str, environ: Mapping[str, str]) -> NotRunError | None:
        """Return the reason if the wheel went in without its dependencies."""
        wheel = os.path.abspath(self.source.place)
        # The user's constraints and required hashes are about other packages than this one.
        done = self._pip(python, ["--isolated", "--no-deps", "--no-index", wheel], environ)
        if done.status and "not a supported wheel" in done.output:
            raise NotRunError("its tags name another Python or a newer system", done)
        if done.status:
            raise self.blamed("pip refuses to install it", done)
        constraints = self.scratch / "constraints.txt"
        constraints.write_text("\n".join(self._pins(wheel)), encoding="utf-8")
        machines = machines_for(self.facts, (), (), self.host)
        has_gpu = any(machine.device == GPU and not machine.obstacle for machine in machines)
        wanted = f"{wheel}[and-cuda]" if has_gpu else wheel
        done = self._pip(python, ["--prefer-binary", "-c", str(constraints), wanted], environ)
        fix = "Offline, point PIP_FIND_LINKS at a folder that has them, and run it again."
        reason = "pip cannot get the packages that it depends on"
        return NotRunError(reason, done, fix=fix) if done.status else None

    def _pip(self, python: str, words: list[str], environ: Mapping[str, str]) -> Completed:
        pip = [python, "-m", "pip", "install", "--disable-pip-version-check", "--retries=1"]
        pip += ["--no-compile", "--no-user", "--target="]
        done = self.execute([*pip, *words], environ)
        # The pip that comes with an old Python knows few tags, and never tries an older package.
        if done.status and re.search("not a supported wheel|different Python", done.output):
            limit = TRIALS["too_new_pip"].get(self.facts.python.value or "")
            self.execute([*pip, "--upgrade", f"pip<{limit}" if limit else "pip"], environ)
            done = self.execute([*pip, *words], environ)
        return done

    def _check_tags(self) -> None:
        """A tag that no machine takes is the wheel's fault, though pip's message is the same."""
        try:
            platforms = [t.platform for t in parse_wheel_filename(Path(self.source.place).name)[3]]
        except InvalidWheelFilename as error:
            raise TrialError(f"pip refuses its name. {error}", fix="Restore its name.") from None
        pattern = rf"any|{TRIALS['platform_tags'][self.package.main.os]}"
        if not any(re.fullmatch(pattern, platform) for platform in platforms):
            raise TrialError(
                f"pip takes its tag {platforms[0]} on no {self.package.main.os} machine"
            )
        endings = tuple(TRIALS["tag_endings"].get(self.package.main.arch, ()))
        if endings and not any(platform.endswith(endings) for platform in platforms):
            raise TrialError(
                f"its tag is {platforms[0]}, but its code is for {self.package.main.arch}"
            )

    def _pins(self, wheel: str) -> list[str]:
        release = version_in(self.facts.release)
        pins = list(runtime_pins(release)) if release else []
        # NumPy's own wheels need x86-64-v2 from that version on.
        if any(each.arch == "x86_64" and "sse4.2" not in each.features for each in self.targets):
            pins += [] if any(pin.startswith("numpy") for pin in pins) else ["numpy<2.4"]
        if pins:
            command = shlex.join(["pip", "install", Path(wheel).name, *pins])
            message = f"this wheel needs {listed(pins)}, which pip does not know"
            self.findings.append(
                Code("needs-older-packages").finding(message, fix=f"Install it with: {command}")
            )
        return pins

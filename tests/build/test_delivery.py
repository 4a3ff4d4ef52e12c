"""What `build` does to the output folder: nothing there is ever overwritten."""

import base64
import errno
import hashlib
import json
import shutil
import subprocess
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path, PurePosixPath

import pytest

import tfcfg
from tests.build.projects import files_in
from tfcfg.build import run_build
from tfcfg.build.delivery import deliver, describe
from tfcfg.build.model import Status, Variant
from tfcfg.build.staging import Staging
from tfcfg.knowledge.products import Product


class Folder:
    """An output folder, which gets results without Bazel."""

    def __init__(self, sandbox):
        sandbox.workspace().file("tree/tfcfg.yaml", 'tensorflow: "2.21"\n')
        self.sandbox, self.out = sandbox, sandbox.root / "out"
        plan = tfcfg.make_plan(
            sandbox.tree, tfcfg.Settings.from_file(sandbox.tree / "tfcfg.yaml"), host=sandbox.host()
        )
        self._variant = Variant("", "", plan, goals=None, status=Status.BUILT)
        self._entry = json.dumps(describe(self._variant, None, "logs/a.log"))
        self._numbers = iter(range(1000))

    def deliver(self, files, product=None, links=(), **entry):
        staging = Staging(self.sandbox.root / f"staged-{next(self._numbers)}")
        for name, text in files.items():
            (staging.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (staging.folder / name).write_text(text)
            staging.products[PurePosixPath(name)] = product
        for name, target in dict(links).items():
            (staging.folder / name).symlink_to(target)
            staging.links.append(PurePosixPath(name))
        artifacts, _ = deliver(staging, self._variant, json.loads(self._entry) | entry, self.out)
        return [artifact.path.relative_to(self.out).as_posix() for artifact in artifacts]

    def recorded(self, name="tfcfg-build.json"):
        """Each build's files with their text, once every checksum has proved true."""
        builds = json.loads((self.out / name).read_text())["builds"]
        sums = (self.out / "SHA256SUMS").read_text().splitlines()
        for item in (item for build in builds for item in build["artifacts"]):
            assert (
                hashlib.sha256((self.out / item["path"]).read_bytes()).hexdigest() == item["sha256"]
            )
            assert [line for line in sums if line[66:] == item["path"]] == [
                f"{item['sha256']}  {item['path']}"
            ]
        return [
            {item["path"]: (self.out / item["path"]).read_text() for item in build["artifacts"]}
            for build in builds
        ]


@pytest.fixture
def folder(sandbox):
    return Folder(sandbox)


MONDAY = {"finished": "2026-01-05T10:00:00+00:00"}
EARLIER = "earlier/20260105T100000"


def test_a_rebuild_takes_the_name_and_the_earlier_result_moves(folder):
    folder.deliver({"a": "1", "other": "o"}, **MONDAY)
    folder.deliver({"a": "2"}, **MONDAY)
    folder.deliver({"a": "3"})
    assert folder.recorded() == [
        {"a": "3"},
        {f"{EARLIER}-2/a": "2"},
        {f"{EARLIER}/a": "1", "other": "o"},
    ]


def test_the_same_result_again_replaces_its_entry(folder):
    folder.deliver({"a": "1"})
    folder.deliver({"a": "1"})
    assert folder.recorded() == [{"a": "1"}]


def test_the_entry_of_a_file_that_was_removed_or_replaced_by_hand_goes(folder):
    folder.deliver({"a": "1", "b": "1"}, profiles=["first"])
    (folder.out / "a").unlink()
    (folder.out / "b").write_text("2")
    folder.deliver({"a": "2", "b": "2"})
    assert folder.recorded() == [{"a": "2", "b": "2"}]


@pytest.mark.parametrize(
    ("other", "place"), [({"profiles": ["gpu"]}, "gpu"), ({"workspace": "another"}, "tree")]
)
def test_another_profile_or_workspace_gets_a_folder_and_keeps_it(folder, other, place):
    folder.deliver({"a": "1", "same": "s"})
    folder.deliver({"a": "2", "same": "s"}, **other, **MONDAY)
    assert folder.deliver({"a": "3", "same": "s"}, **other) == [f"{place}/a", f"{place}/same"]
    assert folder.recorded()[1:] == [
        {f"{EARLIER}/{place}/a": "2", f"{EARLIER}/{place}/same": "s"},
        {"a": "1", "same": "s"},
    ]


def test_a_library_moves_whole_and_leaves_no_stale_header(folder):
    old = {"lib/libt.so.1": "1", "include/same.h": "s", "include/gone.h": "g"}
    folder.deliver(old, Product.C, {"lib/libt.so": "libt.so.1"}, **MONDAY)
    new = {"lib/libt.so.2": "2", "include/same.h": "s"}
    folder.deliver(new, Product.C, {"lib/libt.so": "libt.so.2"})
    assert folder.recorded() == [new, {f"{EARLIER}/{name}": text for name, text in old.items()}]
    assert (folder.out / "lib/libt.so").read_text() == "2"
    assert (folder.out / EARLIER / "lib/libt.so").read_text() == "1"
    assert not (folder.out / "include/gone.h").exists()


def test_a_header_that_two_libraries_share_stays_with_both(folder):
    folder.deliver({"lib/lite.so": "l", "include/both.h": "b"}, Product.LITE)
    folder.deliver({"lib/c.so": "1", "include/both.h": "b"}, Product.C, **MONDAY)
    folder.deliver({"lib/c.so": "2"}, Product.C)
    assert folder.recorded()[1:] == [
        {f"{EARLIER}/lib/c.so": "1", f"{EARLIER}/include/both.h": "b"},
        {"lib/lite.so": "l", "include/both.h": "b"},
    ]


@pytest.mark.parametrize("mine", ["sub/a", "sub", "sub/a/inner"])
def test_a_users_file_stays_where_it_is(folder, mine):
    folder.sandbox.file(f"out/{mine}", "by hand")
    assert folder.deliver({"sub/a": "1", "b": "1"}) == ["tree/sub/a", "tree/b"]
    assert (folder.out / mine).read_text() == "by hand"


def test_a_result_that_the_user_has_changed_is_the_users(folder):
    folder.deliver({"a": "1"})
    (folder.out / "a").write_text("signed")
    assert folder.deliver({"a": "2"}) == ["tree/a"]
    assert (folder.out / "a").read_text() == "signed"


@pytest.mark.parametrize("name", ["SHA256SUMS", "tfcfg-build.json", "logs/a"])
def test_a_result_with_the_name_of_one_of_tfcfgs_files(folder, name):
    folder.deliver({name: "1"})
    assert folder.recorded() == [{f"tree/{name}": "1"}]


def test_a_users_checksums_stay(folder):
    folder.sandbox.file("out/SHA256SUMS", "0123  release.tar.gz\n4567 *a\n")
    folder.deliver({"a": "1", "back\\slash": "2"})
    assert (folder.out / "SHA256SUMS").read_text().startswith("0123  release.tar.gz\n")
    assert "4567 *a" in (folder.out / "SHA256SUMS.orig").read_text()
    checked = subprocess.run(["sha256sum", "-c", "SHA256SUMS"], cwd=folder.out, capture_output=True)
    assert checked.stdout.count(b": OK") == 2


@pytest.mark.parametrize(
    "text",
    [
        '{"version": 2, "builds": []}',
        '{"version": 1, "builds": [{"artif',
        '{"version": 1, "builds": [{"artifacts": [{"path": 3}]}]}',
        json.dumps(
            {"version": 1, "builds": [{"artifacts": [{"path": "../a", "sha256": "0" * 64}]}]}
        ),
        "[]",
    ],
)
def test_a_damaged_or_newer_record_is_left_alone(folder, text):
    record = folder.sandbox.file("out/tfcfg-build.json", text)
    folder.deliver({"a": "1"})
    folder.deliver({"b": "2"})
    assert folder.recorded("tfcfg-build-2.json") == [{"b": "2"}, {"a": "1"}]
    assert record.read_text() == text


def test_workspaces_that_deliver_at_the_same_time_lose_nothing(folder):
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda n: folder.deliver({"a": str(n)}, workspace=str(n)), range(6)))
    assert sorted(text for build in folder.recorded() for text in build.values()) == list("012345")


def test_what_a_killed_run_left_is_cleared_away(folder):
    folder.sandbox.file("out/.tfcfg-killed/a", "half")
    folder.deliver({"a": "1"})
    assert not list(folder.out.glob(".tfcfg-*"))


WHEEL = "//tensorflow/tools/pip_package:wheel"
NAME = "tensorflow-2.19.0-cp312-cp312-linux_x86_64.whl"


def build_wheel(scripted, content, skip=(), **values):
    stand_in = (bazel := scripted.sandbox.root / "bin/bazel").read_text()
    wheel = scripted.sandbox.checkout("2.19.0").file("out/wheel")
    bazel.write_text(stand_in)
    wheel.write_bytes(content)
    scripted.builds({WHEEL: {f"wheel_house/{NAME}": wheel}})
    settings = tfcfg.Settings().with_values({"python.version": "3.12", **values})
    host = scripted.sandbox.host()
    return run_build(scripted.root, settings, skip=["doctor", "deep", *skip], host=host)


def test_a_result_that_fails_verify_is_kept_outside_the_results(scripted):
    result = build_wheel(scripted, b"no wheel")
    assert (result.succeeded, result.artifacts) == (False, [])
    assert {path.parent.name for path in files_in(scripted.root / "dist")} == {"logs"}
    (kept,) = result.variants[0].rejected
    assert kept.path == scripted.root / "rejected-builds" / NAME
    assert kept.path.read_bytes() == b"no wheel"


def test_a_library_that_is_named_as_a_target_is_verified_too(scripted):
    stand_in = (bazel := scripted.sandbox.root / "bin/bazel").read_text()
    library = scripted.sandbox.checkout("2.19.0").file("out/library", "no library")
    bazel.write_text(stand_in)
    label = "//tensorflow:libtensorflow_cc.so"
    scripted.builds({label: {"tensorflow/libtensorflow_cc.so": library}})
    scripted.sandbox.file("tree/tfcfg.yaml", 'python: {version: "3.12"}\n')
    done = scripted.build("--json", "--", label)
    assert (done.returncode, done.json["artifacts"], len(done.json["rejected"])) == (1, [], 1)
    assert scripted.build("--skip", "verify", "--", label).returncode == 0


def test_different_files_of_one_name_are_all_delivered(scripted):
    texts = {"//:a": "1", "@other//:a": "2", "//:alias": "1"}
    files = {label: scripted.sandbox.file(f"out/{text}", text) for label, text in texts.items()}
    scripted.builds({label: {"LICENSE": path} for label, path in files.items()})
    assert scripted.build().returncode == 0
    dist = scripted.root / "dist"
    found = {path.relative_to(dist).as_posix(): path.read_text() for path in dist.rglob("LICENSE")}
    assert found == {"LICENSE": "1", "same-name-2/LICENSE": "2"}


def test_a_full_temporary_folder_is_an_error_with_a_way_out(scripted, monkeypatch):
    def fail(_source, copy):
        raise OSError(errno.ENOSPC, "No space left on device", copy)

    monkeypatch.setattr("shutil.copyfile", fail)
    (error,) = build_wheel(scripted, b"").findings
    assert (error.code, "TMPDIR" in error.fix) == ("unwritable-file", True)


@pytest.mark.parametrize("is_tracked", [True, False])
def test_the_record_has_no_commit_of_a_repository_that_only_encloses_the_tree(sandbox, is_tracked):
    sandbox.workspace().file("tree/tfcfg.yaml", 'tensorflow: "2.21"\n')
    sandbox.file("recipe.txt")
    git = ["git", "-C", sandbox.root, "-c", "user.name=a", "-c", "user.email=a@example.com"]
    for words in (["init"], ["add", "tree" if is_tracked else "recipe.txt"], ["commit", "-m", "a"]):
        subprocess.run([*git, *words], check=True, capture_output=True)
    head = subprocess.check_output([*git, "rev-parse", "HEAD"], text=True).strip()
    (sandbox.root / "bin/git").symlink_to(shutil.which("git"))
    settings = tfcfg.Settings.from_file(sandbox.tree / "tfcfg.yaml")
    variant = Variant("", "", tfcfg.make_plan(sandbox.tree, settings, host=sandbox.host()), None)
    assert describe(variant, None, "a.log")["commit"] == (head if is_tracked else None)


def test_the_checksum_of_a_rewritten_wheel_is_that_of_the_delivered_file(scripted, tmp_path):
    from_bazel = small_wheel(tmp_path)
    result = build_wheel(scripted, from_bazel, skip=["verify"], wheel_version="+mine")
    assert result.succeeded, result.findings
    (wheel,) = result.artifacts
    assert "+mine" in wheel.path.name
    assert wheel.sha256 == hashlib.sha256(wheel.path.read_bytes()).hexdigest()
    assert (scripted.root / "dist/SHA256SUMS").read_text() == f"{wheel.sha256}  {wheel.path.name}\n"
    assert scripted.record["builds"][0]["skipped"] == ["deep", "doctor", "verify"]


def small_wheel(folder: Path) -> bytes:
    with zipfile.ZipFile(folder / NAME, "w") as wheel:
        info = "tensorflow-2.19.0.dist-info"
        texts = {
            f"{info}/METADATA": "Metadata-Version: 2.1\nName: tensorflow\nVersion: 2.19.0\n",
            f"{info}/WHEEL": "Wheel-Version: 1.0\nTag: cp312-cp312-linux_x86_64\n",
        }
        rows = [f"{info}/RECORD,,"]
        for name, text in texts.items():
            wheel.writestr(name, text)
            digest = base64.urlsafe_b64encode(hashlib.sha256(text.encode()).digest()).rstrip(b"=")
            rows.append(f"{name},sha256={digest.decode()},{len(text)}")
        wheel.writestr(f"{info}/RECORD", "\n".join(rows))
    return (folder / NAME).read_bytes()

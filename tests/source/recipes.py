"""A recipe, and the local repository that it names. git never talks to another."""

import difflib
import json
import subprocess

import tfcfg
from tests.support import command
from tests.support.programs import require_program

TEN_LINES = "".join(f"line {number}\n" for number in range(1, 11))


def diff(name, old, new, prefixes=("a/", "b/")):
    names = (f"{prefix}{name}" for prefix in prefixes)
    return "".join(difflib.unified_diff(old.splitlines(True), new.splitlines(True), *names))


def replacing(word, name="src/text"):
    return diff(name, TEN_LINES, TEN_LINES.replace("line 5", word))


class Recipe:
    """The sandbox's tree becomes the repository, with the tag v1 and the branch main."""

    def __init__(self, sandbox, folder="my recipe"):
        self.sandbox, self.origin, self.folder = sandbox, sandbox.tree, sandbox.root / folder
        self.checkout = self.folder / ".tfcfg/source"
        self.folder.mkdir(exist_ok=True)
        (sandbox.root / "bin/git").symlink_to(require_program("git"))
        sandbox.file("home/.gitconfig", "[user]\nname = Tester\nemail = tester@example.invalid\n")
        sandbox.environ["GIT_ALLOW_PROTOCOL"] = "file"
        self.git("init", "--initial-branch=main", cwd=self.origin)
        files = {"src/text": TEN_LINES, "src/other": TEN_LINES, ".gitignore": "*.log\n"}
        self.first = self.commit(files, tag="v1")
        self.ask()

    def git(self, *words, cwd=None):
        options = {"cwd": cwd or self.checkout, "env": self.sandbox.environ, "text": True}
        return subprocess.check_output(["git", *words], **options).strip()

    def commit(self, files, tag=None):
        for name, text in files.items():
            self.sandbox.file(f"tree/{name}", text)
        self.git("add", "--all", "--force", cwd=self.origin)
        self.git("commit", "--allow-empty", "--message=Change", cwd=self.origin)
        if tag:
            self.git("tag", "--annotate", "--message=Release", tag, cwd=self.origin)
        return self.git("rev-parse", "HEAD", cwd=self.origin)

    def ask(self, *patches, ref="v1", more=""):
        names = [f"{number}.patch" for number in range(1, len(patches) + 1)]
        for name, patch in zip(names, patches, strict=True):
            self.sandbox.file(self.folder / name, patch)
        source = json.dumps({"git": "../tree", "ref": ref, "patches": names})
        own = "" if (self.origin / "tensorflow").exists() else 'tensorflow: "2.21"\n'
        (self.folder / "tfcfg.yaml").write_text(f"source: {source}\n{own}{more}")
        return self

    @property
    def settings(self):
        return tfcfg.Settings.from_file(self.folder / "tfcfg.yaml")

    def update(self):
        return tfcfg.update_source(self.folder, self.settings, host=self.sandbox.host())

    def run(self, *args, cwd=None):
        return command.tfcfg(*args, cwd=cwd or self.folder, env=self.sandbox.environ)

    def read(self, name="src/text"):
        return (self.checkout / name).read_bytes().decode()

    def files(self):
        """Each file's content, and what would show that it was written again."""
        paths = (path for path in self.checkout.rglob("*") if ".git" not in path.parts)
        return {
            path.relative_to(self.checkout).as_posix(): (path.read_bytes(), path.stat().st_ctime_ns)
            for path in paths
            if path.is_file()
        }

    def touched_by(self, action):
        before = self.files()
        action()
        return {name for name, _state in before.items() ^ self.files().items()}

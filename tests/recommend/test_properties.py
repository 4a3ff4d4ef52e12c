"""What must hold between `recommend` and `doctor` for any wishes and any settings."""

from functools import partial

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import tfcfg
from tests.doctor.clinic import Clinic
from tests.recommend.trees import cuda_tree
from tfcfg.base.findings import errors_in
from tfcfg.base.systems import System
from tfcfg.base.versions import PythonVersion, Version
from tfcfg.doctor import examine
from tfcfg.knowledge.cuda import TOOLKITS_FOR
from tfcfg.knowledge.gpus import Gpu, is_jetson
from tfcfg.recommend import buildable_releases, recommend
from tfcfg.recommend.report import settings_file
from tfcfg.recommend.wishes import Wishes

CAPABILITIES = [name for name in TOOLKITS_FOR if not name.endswith("a")]
GPUS = [gpu for name in CAPABILITIES if not is_jetson((gpu := Gpu(name, name)).capability)]
PYTHONS = [PythonVersion(Version((3, minor))) for minor in range(6, 16)]
AMBIENT = ("disk-full", "compiler-out-of-memory", "stale-configuration")

WISHES = st.builds(
    partial(Wishes, System.LINUX),
    gpus=st.lists(st.sampled_from(GPUS), max_size=2, unique=True).map(tuple),
    python=st.none() | st.sampled_from(PYTHONS),
    release=st.none() | st.sampled_from(buildable_releases()),
)
CUDA_SETTINGS = st.fixed_dictionaries(
    {"cuda.enabled": st.just(True)},
    optional={
        "cuda.capabilities": st.lists(
            st.sampled_from(["5.2", "6.1", "8.6", "9.0", "12.0", "12.1", "sm_90a", "sm_120f"]),
            min_size=1,
            max_size=2,
            unique=True,
        ),
        "cuda.version": st.sampled_from(["11.8", "12.5", "12.6.3", "12.8.1", "12.9", "13.0.0"]),
        "cuda.cudnn_version": st.sampled_from(["8.9.6", "9", "9.8.0", "9.12.0"]),
        "cuda.clang": st.just(False),
        "compiler.path": st.sampled_from(["gcc", "clang"]),
        "fixes": st.just([]),
    },
)


def errors_of(clinic, values):
    findings = examine(clinic.tree, values, clinic.host()).findings
    return [finding for finding in errors_in(findings) if finding.code not in AMBIENT]


@given(WISHES)
@settings(max_examples=100)
def test_every_wish_gets_a_recipe_or_a_reason(wishes):
    wheel, recipe, findings = recommend(wishes)
    assert bool(recipe) == bool(wheel) != bool(errors_in(findings))


@given(wishes=WISHES)
@settings(max_examples=25)
def test_no_recommendation_gets_an_error_from_doctor(tmp_path_factory, wishes):
    wheel, recipe, _ = recommend(wishes)
    assume(recipe and not errors_in(recipe.problems))
    clinic = cuda_tree(Clinic(tmp_path_factory.mktemp("clinic")), str(recipe.release))
    python = wishes.python or recipe.pythons[-1]
    for name in ("python3", "python", f"python{python}"):
        clinic.python(f"bin/{name}", f"{python}.1")
    values = tfcfg.Settings.from_file(
        clinic.file("advice.yaml", settings_file(wishes, wheel, recipe))
    )
    if recipe.cuda and recipe.release < (2, 18):
        installed = clinic.cuda_toolkit(*map(str, recipe.cuda.choice[1:3]))
        values = values.with_values({key: installed[key] for key in installed if "path" in key})
    assert errors_of(clinic, values) == []


@pytest.mark.parametrize("release", ["2.19", "2.21", "2.22"])
@given(
    start=CUDA_SETTINGS,
    gcc=st.sampled_from(["11.4.0", "14.2.0"]),
    clang=st.sampled_from(["14.0.6", "18.1.8", "21.1.0"]),
)
@settings(max_examples=8)
def test_following_the_findings_leads_out(tmp_path_factory, release, start, gcc, clang):
    clinic = cuda_tree(Clinic(tmp_path_factory.mktemp("clinic")), release)
    clinic.compiler(f"GCC {gcc}")
    clinic.compiler(f"Clang {clang}")
    values = tfcfg.Settings().with_values(start)
    for _round in range(3):
        errors = errors_of(clinic, values)
        for error in errors:
            values = values.with_values(error.settings)
    # The toolkits of 2.19 end at 12.8, so that no setting gives it the capability 12.1.
    is_hopeless = release == "2.19" and start.get("cuda.capabilities") == ["12.1"]
    assert bool(errors_of(clinic, values)) == is_hopeless

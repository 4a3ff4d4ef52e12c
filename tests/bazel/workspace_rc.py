from tfcfg.bazel.reader import read_rc_files


def read_workspace_rc(workspace, **options):
    return read_rc_files([workspace / ".bazelrc"], workspace, cwd=workspace, **options)

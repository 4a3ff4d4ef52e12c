# What opens and what closes a fold in the log, by the variable that each CI service sets.
GITHUB_ACTIONS: ["::group::{title}", "::endgroup::"]
TF_BUILD: ["##[group]{title}", "##[endgroup]"]  # Azure Pipelines
TRAVIS: ["travis_fold:start:{name}\n{title}", "travis_fold:end:{name}"]
GITLAB_CI:
  - "\e[0Ksection_start:{now}:{name}[collapsed=true]\r\e[0K{title}"
  - "\e[0Ksection_end:{now}:{name}\r\e[0K"
# A group there ends only where the next one starts, and `+++` starts one that is open.
BUILDKITE: ["--- {title}", "+++ {title}: the outcome"]

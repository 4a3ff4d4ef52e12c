# How tfcfg runs git in a recipe's checkout.

variables:
  # Neither git, SSH nor a credential manager may ask a question.
  GIT_TERMINAL_PROMPT: "0"
  GIT_ASKPASS: ""
  SSH_ASKPASS_REQUIRE: never
  GCM_INTERACTIVE: never
  # Its messages are matched in English.
  LANGUAGE: en
  # The same patches always give the same commit, which TensorFlow builds into its version.
  GIT_AUTHOR_NAME: tfcfg
  GIT_AUTHOR_EMAIL: tfcfg@localhost
  GIT_AUTHOR_DATE: 2000-01-01T00:00:00Z
  GIT_COMMITTER_NAME: tfcfg
  GIT_COMMITTER_EMAIL: tfcfg@localhost
  GIT_COMMITTER_DATE: 2000-01-01T00:00:00Z

# A hook of the recipe's own repository gets these variables, and they would send git there.
removed_variables:
  - GIT_ALTERNATE_OBJECT_DIRECTORIES
  - GIT_COMMON_DIR
  - GIT_DIR
  - GIT_INDEX_FILE
  - GIT_NAMESPACE
  - GIT_OBJECT_DIRECTORY
  - GIT_QUARANTINE_PATH
  - GIT_WORK_TREE

# These win over the user's own configuration.
configuration:
  - core.hooksPath=/dev/null
  - core.quotePath=false
  # That transport runs the URL as a command.
  - protocol.ext.allow=never
  # A patch gives the same text on every machine.
  - apply.whitespace=nowarn
  - apply.ignoreWhitespace=no
  # A fetch that is cut short then leaves no commit without its files.
  - fetch.unpackLimit=1
  - gc.auto=0
  # A connection that has been silent for five minutes is given up.
  - http.lowSpeedLimit=1
  - http.lowSpeedTime=300

# Bazel's commands and options. Bazel has over a thousand flags. These lists hold the families that
# people write in rc files, and the tests compare them with the table that Bazel itself prints.

# Each of these commands takes the rc lines of another.
parents:
  aquery: build
  canonicalize-flags: build
  clean: build
  config: build
  coverage: test
  cquery: test
  fetch: test
  info: build
  mobile-install: build
  print_action: build
  run: build
  test: build
  vendor: test
other_commands:
  [analyze-profile, build, dump, help, license, mod, query, shutdown, sync, version]

short:
  -c: --compilation_mode
  -j: --jobs
  -k: --keep_going
  -k-: --nokeep_going
  -s: --subcommands
  -t: --cache_test_results
  -t-: --nocache_test_results

renamed:
  experimental_remote_build_event_upload: remote_build_event_upload
  experimental_strict_action_env: incompatible_strict_action_env

# Each sets one variable, as `--define=NAME=value` does, and leaves the others alone.
per_variable:
  [action_env, build_metadata, define, flag_alias, host_action_env, local_resources,
   override_module, override_repository, remote_default_exec_properties, repo_env, run_env,
   strategy, test_env]

# Each use adds to the earlier ones.
accumulating:
  [aspects, bazelrc, config, credential_helper, deleted_packages, distdir, extra_toolchains,
   features, flaky_test_attempts, host_features, host_jvm_args, modify_execution_info,
   output_groups, registry, runs_per_test, sandbox_add_mount_pair, sandbox_block_path,
   sandbox_tmpfs_path, sandbox_writable_path, strategy_regexp, ui_event_filters]
accumulating_endings:
  [opt, _arg, _cpus, _header, _keywords]

# The last use wins.
single_valued:
  [apple_platform_type, bes_backend, color, compilation_mode, compiler, cpu, curses, disk_cache,
   dynamic_mode, explain, fission, force_python, host_compilation_mode, host_force_python,
   host_platform, jobs, loading_phase_threads, local_cpu_resources, local_ram_resources,
   local_test_jobs, lockfile_mode, output, output_base, output_user_root, platform_suffix,
   platforms, profile, python_path, remote_cache, remote_download_outputs, remote_executor,
   remote_instance_name, repository_cache, run_under, show_result, strip, symlink_prefix,
   test_output, test_summary, workspace_status_command]
single_valued_endings:
  [_compiler, _cpu, _filter, _filters, _json_file, _minimum_os, _retries, _secs, _strategy,
   _timeout, _top, _url, _version]

# Either on or off.
switches:
  [announce_rc, cache_test_results, distinct_host_configuration, home_rc, ignore_all_rc_files,
   keep_going, stamp, subcommands, system_rc, verbose_failures, workspace_rc]

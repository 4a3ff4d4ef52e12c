@echo off
rem {heading}
setlocal EnableExtensions DisableDelayedExpansion
cd /d "%~dp0"
if not exist tfcfg-cache.cmake goto no_checkout
set "CHECKOUT=%CD%"
if not "%CHECKOUT:;=%"=="%CHECKOUT%" goto semicolon
set "BUILD_DIR={build_dir}"

{find_vcvars}
rem vcvars64.bat is called from its folder, since `call` doubles a caret in a path.
pushd "%VCVARS%\.."
call .\vcvars64.bat
{stop_on_failure}
popd
rem The 32-bit-hosted compiler runs out of heap (C1060).
set PreferredToolArchitecture=x64
rem Read all sources as UTF-8, downloaded ones too, in any locale (C2001, C2070).
set CL=/utf-8 %CL%

{prologue}

if not exist {stamp} goto not_configured
cd /d "%BUILD_DIR%"
rem MSBuild runs /m projects, each with CL_MPCount compilers. A few huge projects take
rem most of the time, so one at a time gets all the jobs.
{count_jobs}
{steps}
exit /b 0

{failures}

:not_configured
echo Run configure.bat first. 1>&2
exit /b 1

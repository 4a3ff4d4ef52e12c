set "VCVARS={vcvars}"
if not exist "%VCVARS%" goto no_visual_studio

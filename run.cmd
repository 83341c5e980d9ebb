@echo off
rem Finds a Python for launch.py, which builds the environment and runs `goldfish` in it.
setlocal
set "GOLDFISH_PYTHON=python"
python -c "" >nul 2>nul || set "GOLDFISH_PYTHON=py -3"
%GOLDFISH_PYTHON% -c "" >nul 2>nul || (
    echo Goldfish needs Python. Install it from https://www.python.org/downloads/ and try again. 1>&2
    exit /b 2
)
%GOLDFISH_PYTHON% "%~dp0launch.py" %*
exit /b %errorlevel%

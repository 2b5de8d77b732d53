@echo off
rem Sets everything up, then opens vowelgui with any arguments. "run test" runs the tests instead.
where py >nul 2>nul
if errorlevel 1 (python "%~dp0launch.py" %*) else (py -3 "%~dp0launch.py" %*)

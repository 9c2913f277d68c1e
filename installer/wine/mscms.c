/* Qt's Windows plugin reads the screen's colour profile through a function that Wine 8 lacks. It copes with none. */
#define ABSENT(name) __declspec(dllexport) void *name(void) { return 0; }

ABSENT(CloseColorProfile)
ABSENT(GetColorProfileFromHandle)
ABSENT(OpenColorProfileW)
ABSENT(WcsCreateIccProfile)

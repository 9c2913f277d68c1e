; `UserPath add` and `UserPath remove` put $INSTDIR on the user's PATH and take it off.
; NSIS strings end at 1,024 characters, so the PATH stays in a buffer of its own size and never enters one.
; If it cannot be read, it is not written.

!include LogicLib.nsh
!include WinMessages.nsh

!define ENVIRONMENT_KEY 'p 0x80000001, w "Environment"'
!define READ_UNEXPANDED 0x10000006 ; REG_SZ or REG_EXPAND_SZ, with %VARIABLES% as written
!define NOT_FOUND 2

; $0 status, $1 key, $2 value type, $3 bytes, $4 buffer, $5 the PATH within it, $6 ";folder;", $7 match, $8 scratch
!macro UserPath action
    StrCpy $6 ";$INSTDIR;"
    System::Call 'advapi32::RegCreateKeyExW(${ENVIRONMENT_KEY}, i 0, p 0, i 0, i 3, p 0, *p .r1, p 0) i .r0'
    ${If} $0 == 0
        System::Call 'advapi32::RegGetValueW(p r1, p 0, w "Path", i ${READ_UNEXPANDED}, p 0, p 0, *i 0 r3) i .r0'
        IntOp $8 ${NSIS_MAX_STRLEN} * 4
        IntOp $8 $8 + $3
        System::Call 'kernel32::GlobalAlloc(i 0x40, p r8) p .r4'
        ; With a semicolon at each end, the first and last entries match like any other.
        System::Call 'kernel32::lstrcpyW(p r4, w ";")'
        IntPtrOp $5 $4 + 2
        ${If} $0 == 0
            System::Call 'advapi32::RegGetValueW(p r1, p 0, w "Path", i ${READ_UNEXPANDED}, *i .r2, p r5, *i r3) i .r0'
        ${ElseIf} $0 == ${NOT_FOUND}
            StrCpy $0 0
            StrCpy $2 2 ; REG_EXPAND_SZ
        ${EndIf}

        ${If} $0 == 0
            System::Call 'kernel32::lstrlenW(p r5) i .r3'
            ${If} $3 > 0
                System::Call 'kernel32::lstrcatW(p r4, w ";")'
            ${EndIf}
            System::Call 'shlwapi::StrStrIW(p r4, w r6) p .r7'
            !if ${action} == add
            ${If} $7 == 0
                StrCpy $8 $6 "" 1
                System::Call 'kernel32::lstrcatW(p r4, w r8)'
            !else
            ${If} $7 != 0
                StrLen $8 ";$INSTDIR"
                IntOp $8 $8 * 2
                IntPtrOp $8 $7 + $8
                System::Call 'kernel32::lstrlenW(p r8) i .r3'
                IntOp $3 $3 + 1
                IntOp $3 $3 * 2
                System::Call 'kernel32::RtlMoveMemory(p r7, p r8, p r3)'
            !endif
                !insertmacro WriteUserPath
            ${EndIf}
        ${EndIf}
        System::Call 'kernel32::GlobalFree(p r4)'
        System::Call 'advapi32::RegCloseKey(p r1)'
    ${EndIf}
    ${If} $0 != 0
        DetailPrint "Your PATH was left as it is (error $0)."
    ${EndIf}
!macroend

!macro WriteUserPath
    System::Call 'kernel32::lstrlenW(p r5) i .r3'
    ${If} $3 = 0
        System::Call 'advapi32::RegDeleteValueW(p r1, w "Path") i .r0'
    ${Else}
        ; The closing semicolon becomes the terminator.
        IntOp $3 $3 * 2
        IntPtrOp $8 $4 + $3
        System::Call '*$8(&i2 0)'
        System::Call 'advapi32::RegSetValueExW(p r1, w "Path", i 0, i r2, p r5, i r3) i .r0'
    ${EndIf}
    SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=2000
!macroend

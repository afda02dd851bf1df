; The player for the AdLib. A write is a register and a value.

%define PORTS 388h, 220h, 228h, 240h, 248h
%define PORTS_TEXT '388, 220, 228, 240 or 248'
%define PORT_61_BITS 0

%macro WRITE 0
    lodsw
    call set_register
%endmacro

%include "player.asm"

; Writes AH to register AL. The chip needs 3.3 us after an address and 23 us after a value, and
; reading its port takes that long at any speed of processor.
set_register:
    out dx, al
    times 6 in al, dx
    inc dx
    mov al, ah
    out dx, al
    dec dx
    times 35 in al, dx
    ret

; Writes AH to CX registers from BL up.
fill:
    mov al, bl
    call set_register
    inc bx
    loop fill
    ret

; Stops both timers and clears their flags. Leaves the status in AL.
reset_timers:
    mov ax, 6004h
    call set_register
    mov ax, 8004h
    jmp set_register

prepare:
    ; The card is there if its first timer runs out when it is started, and not before.
    call reset_timers
    test al, 0E0h
    jnz .absent
    mov ax, 0FF02h
    call set_register
    mov ax, 2104h
    call set_register
    mov cx, 400
.wait:
    in al, dx
    loop .wait
    mov bl, al
    call reset_timers
    and bl, 0E0h
    cmp bl, 0C0h
    jne .absent

    call silence
    ; Waveforms can only be cleared while they are switched on.
    mov ax, 2001h
    call set_register
    mov ah, 0
    mov bl, 20h
    mov cx, 0F6h - 20h
    call fill
    mov al, 1
    jmp set_register
.absent:
    mov dx, no_card
    jmp fail

; The fastest release comes first, since at a rate of 0 a note would never end.
silence:
    mov ah, 0FFh
    mov bl, 80h
    mov cx, 16h
    call fill
    mov ah, 0
    mov bl, 0B0h
    mov cl, 9
    call fill
    mov al, 0BDh                    ; the drums
    call set_register
    mov al, 8                       ; the mode in which a timer strikes every key
    call set_register
    jmp reset_timers

no_card: db 'This music needs an AdLib.', 13, 10, '$'
text:

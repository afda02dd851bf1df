; Runs PROGRAM with the arguments in TAIL, presses a key after KEY_TICKS of the BIOS's clock, and ends with the
; program's status plus a bit for each thing that the program did not leave as it found it:
;
;   2   the timer's vector
;   4   port 61h
;   8   the keyboard's buffer, from which it should have taken the key

    cpu 8086
    org 100h

; Bits 4 and 5 of port 61h change by themselves.
STEADY_BITS equ 0CFh

    mov sp, stack
    mov bx, (stack - $$ + 100h + 15) / 16
    mov ah, 4Ah
    int 21h
    mov ax, 3508h
    int 21h
    mov [timer], bx
    mov [timer + 2], es
    in al, 61h
    mov [port_61], al
    mov ax, 351Ch
    int 21h
    mov [old_tick], bx
    mov [old_tick + 2], es
    mov dx, tick
    mov ax, 251Ch
    int 21h

    push cs
    pop es
    mov [parameters + 4], cs
    mov bx, parameters
    mov dx, program
    mov ax, 4B00h
    int 21h
    mov ah, 4Dh
    int 21h
    mov cl, al

    mov ax, 3508h
    int 21h
    mov ax, es
    xor bx, [timer]
    xor ax, [timer + 2]
    or ax, bx
    jz .port
    or cl, 2
.port:
    in al, 61h
    xor al, [port_61]
    test al, STEADY_BITS
    jz .keys
    or cl, 4
.keys:
    mov ah, 1
    int 16h
    jz .end
    or cl, 8
.end:
    lds dx, [old_tick]
    mov ax, 251Ch
    int 21h
    mov al, cl
    mov ah, 4Ch
    int 21h

; The BIOS calls this only while the program passes its ticks on.
tick:
    dec word [cs:ticks_left]
    jnz .done
    push ax
    push cx
    mov cx, 3920h                   ; the space bar
    mov ah, 5
    int 16h
    pop cx
    pop ax
.done:
    iret

ticks_left: dw KEY_TICKS
timer:      dw 0, 0
old_tick:   dw 0, 0
port_61:    db 0
program:    db PROGRAM, 0
tail:       db parameters - tail - 2, TAIL, 13
parameters: dw 0, tail, 0, 0, 0, 0, 0
    times 512 db 0
stack:

; A music player for an 8088 under DOS. Each device's file defines what is listed below, and
; includes this one. After a change, assemble each again in this folder:
;
;     for device in adlib cms speaker tandy; do nasm $device.asm -o $device.bin; done
;
;   PORTS         the ports at which the device may be: the usual one, and then the others
;   PORTS_TEXT    the same, for people
;   PORT_61_BITS  the bits of port 61h that the device uses
;   WRITE         a macro that takes one write from DS:SI and makes it. DX is the port. It may
;                 change AX, and DX if it has no use for the port
;   prepare       a routine that makes the device ready, or jumps to `fail` with a message in DX
;   silence       a routine that silences it. Both are given the port in DX, and keep it
;
; dos.rs fills in the settings, and appends a text to print and then the music. An .exe enters with
; CS:IP set as for a .com, so one image serves for both.
;
; The music is a series of groups. A group's first byte is wwwwwccc: wait w ticks, and then make the
; c writes that follow. A first byte of 0 is followed by a word: a longer wait, or 0 for the end.

    cpu 8086
    org 100h

PIC_COMMAND      equ 20h
END_OF_INTERRUPT equ 20h
TIMER_COUNT      equ 40h
TIMER_CONTROL    equ 43h
RATE_GENERATOR   equ 34h            ; channel 0, both bytes, mode 2
SQUARE_WAVE      equ 36h            ; the same in mode 3, as the BIOS has it
TIMER_VECTOR     equ 8 * 4
BIOS_CLOCK       equ 46Ch
COMMAND_TAIL     equ 81h

    jmp short start

; The settings. A place in the music is an offset, and paragraphs from CS.
clocks_per_tick: dw 0
text_bytes:      dw 0
music_start:     dw 0, 0
loop_start:      dw 0, 0            ; both 0 if the music does not loop

start:
    cld
    call choose_port                ; DS is the program's prefix, in an .exe too
    push cs
    pop ds
    mov dx, text
    mov cx, [text_bytes]
    mov bx, 1
    mov ah, 40h                     ; unlike function 9, this does not stop at a dollar sign
    int 21h

    in al, 61h
    mov [old_port_61], al
    mov dx, [port]
    call prepare
    ; DOS is not called from here until the timer is put back, since it could act on Ctrl-Break
    ; and end the program with the vector still hooked.
    call take_timer
    call play
    call silence
    call restore_port_61
    call give_timer_back
    mov ax, 4C00h
    int 21h

; Prints the message at DX, which ends in a dollar sign, and ends with an error level of 1.
fail:
    push cs
    pop ds
    mov ah, 9
    int 21h
    mov ax, 4C01h
    int 21h

; Takes the port from the command line, if one is given there in hexadecimal.
choose_port:
    mov si, COMMAND_TAIL
    xor dx, dx
    mov cl, 4
.next:
    lodsb
    cmp al, 13
    je .check
    cmp al, ' '
    jbe .next
    sub al, '0'
    cmp al, 9
    jbe .digit
    or al, 20h
    sub al, 'a' - '0'
    cmp al, 5
    ja .refuse
    add al, 10
.digit:
    shl dx, cl
    or dl, al
    jmp .next
.check:
    test dx, dx
    jz .done
    push cs
    pop es
    mov di, port
    mov cx, (ports_end - port) / 2
    xchg ax, dx
    repne scasw
    jne .refuse
    mov [cs:port], ax
.done:
    ret
.refuse:
    mov dx, usage
    jmp fail

; Plays until the music ends or a key is pressed. BP is the tick at which the next group is due, so
; writes that outlast a tick make their own group late and never slow the tune.
play:
    xor bp, bp
    mov bx, music_start
.jump:
    mov si, [cs:bx]
    mov ax, cs
    add ax, [cs:bx + 2]
    mov ds, ax
.group:
    test si, si
    jns .read
    mov ax, ds                      ; keeps SI far from the end of its segment
    add ax, 800h
    mov ds, ax
    and si, 7FFFh
.read:
    lodsb
    xor ah, ah
    mov cx, ax
    jcxz .escape
    and cl, 7
    shr ax, 1
    shr ax, 1
    shr ax, 1
.add_wait:
    add bp, ax
.wait:
    cmp byte [cs:clock_ticked], 0
    jne .keyboard
    cli
    cmp [cs:ticks], bp
    jns .due
    sti                             ; takes effect after the next instruction, so no tick is missed
    hlt
    jmp .wait
.escape:
    lodsw
    test ax, ax
    jnz .add_wait
    mov bx, loop_start
    cmp [cs:bx + 2], ax
    jne .jump
    ret
.keyboard:                          ; asked 18 times a second, since the BIOS is slow
    mov byte [cs:clock_ticked], 0
    mov ah, 1
    int 16h
    jz .wait
    mov ah, 0
    int 16h
    ret
.due:
    sti
    jcxz .group
.write:
    WRITE
    loop .write
    jmp .group

; The timer is taken just after a tick of the BIOS's clock and given back just after another, so
; that the time of day loses nothing.
take_timer:
    xor ax, ax
    mov es, ax
    mov ax, [es:BIOS_CLOCK]
.wait:
    cmp ax, [es:BIOS_CLOCK]
    je .wait
    cli
    mov ax, on_tick
    xchg ax, [es:TIMER_VECTOR]
    mov [old_vector], ax
    mov ax, cs
    xchg ax, [es:TIMER_VECTOR + 2]
    mov [old_vector + 2], ax
    mov al, RATE_GENERATOR
    mov bx, [clocks_per_tick]
    jmp set_timer

give_timer_back:
    push cs
    pop ds
    xor bx, bx
    mov es, bx
    mov [clock_ticked], bl
.wait:
    cmp [clock_ticked], bl
    je .wait
    cli
    mov ax, [old_vector]
    mov [es:TIMER_VECTOR], ax
    mov ax, [old_vector + 2]
    mov [es:TIMER_VECTOR + 2], ax
    mov al, SQUARE_WAVE

; Gives channel 0 the control word in AL and the count in BX, and lets interrupts in again.
set_timer:
    out TIMER_CONTROL, al
    jmp short $ + 2                 ; the timer of an AT needs a pause between writes
    mov al, bl
    out TIMER_COUNT, al
    jmp short $ + 2
    mov al, bh
    out TIMER_COUNT, al
    sti
    ret

; Counts a tick, and passes one on to the former handler for every 65,536 clocks.
on_tick:
    push ax
    inc word [cs:ticks]
    mov ax, [cs:clocks_per_tick]
    add [cs:clocks], ax
    jc .pass_on
    mov al, END_OF_INTERRUPT
    out PIC_COMMAND, al
    pop ax
    iret
.pass_on:
    mov byte [cs:clock_ticked], 1
    pop ax
    jmp far [cs:old_vector]

restore_port_61:
    mov ah, [cs:old_port_61]

; Takes the device's bits of port 61h from AH. The rest belong to the keyboard and to parity.
set_port_61:
%if PORT_61_BITS
    and ah, PORT_61_BITS
    cli
    in al, 61h
    and al, ~PORT_61_BITS & 0FFh
    or al, ah
    out 61h, al
    sti
%endif
    ret

port:         dw PORTS
ports_end:
old_vector:   dw 0, 0
ticks:        dw 0
clocks:       dw 0
clock_ticked: db 0
old_port_61:  db 0
usage:        db 'Give no argument, or the port: ', PORTS_TEXT, 13, 10, '$'

; The player for the PC speaker. A write is a port (42h, 43h or 61h) and a value.

%define PORTS 61h
%define PORTS_TEXT '61'
; The gate of the timer's channel 2, and its way through to the speaker.
%define PORT_61_BITS 3

%macro WRITE 0
    lodsw
    call write_port
%endmacro

%include "player.asm"

SPEAKER_COUNT equ 42h
SPEAKER_WAVE  equ 0B6h              ; channel 2, both bytes, mode 3
BEEP_COUNT    equ 533h

; Writes AH to port AL.
write_port:
    cmp al, 61h
    jne .timer
    jmp set_port_61
.timer:
    mov dl, al
    mov al, ah
    out dx, al
    ret

prepare:
    ; A speaker that was left sounding is not set sounding again at the end.
    test byte [old_port_61], 1
    jz silence
    and byte [old_port_61], ~2 & 0FFh

; Also gives channel 2 the pitch of the BIOS's beep, which some programs count on finding there.
silence:
    mov ah, 0
    call set_port_61
    mov al, SPEAKER_WAVE
    out TIMER_CONTROL, al
    jmp short $ + 2
    mov al, BEEP_COUNT & 0FFh
    out SPEAKER_COUNT, al
    jmp short $ + 2
    mov al, BEEP_COUNT >> 8
    out SPEAKER_COUNT, al
    ret

text:

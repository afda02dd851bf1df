; The player for the Tandy 1000 and the PCjr. A write is one byte. The chip cannot be read, and so
; cannot be looked for.

%define PORTS 0C0h, 1E0h, 2C0h
%define PORTS_TEXT 'C0, 1E0 or 2C0'
; These send the chip's sound to the output, in place of the speaker's.
%define PORT_61_BITS 60h

%macro WRITE 0
    lodsb
    out dx, al
%endmacro

%include "player.asm"

prepare:
    call silence
    mov ah, PORT_61_BITS
    jmp set_port_61

silence:
    mov al, 9Fh                     ; then BFh, DFh and FFh, for the other voices
.next:
    out dx, al
    add al, 20h
    jnc .next
    ret

text:

; Makes DOSBox look like another machine, runs PROGRAM on it, and ends with that program's status.
;
;   FREE_PARAGRAPHS            leaves only this much memory
;   EGA_MEMORY, EGA_SWITCHES   what the BIOS says of the EGA
;   VESA_MEMORY                what the BIOS says of a Super VGA's memory, in lots of 64 KB
;   ODD_VESA                   only window B can be written, and it is 4 KB in ordinary memory, moved
;                              in steps of 4 KB; a line takes 1000 bytes. The picture stays on show.

    cpu 8086
    org 100h

    mov sp, stack
    mov bx, (stack - $$ + 100h + 15) / 16
    mov ah, 4Ah
    int 21h
%ifdef FREE_PARAGRAPHS
    mov bx, 0FFFFh
    mov ah, 48h
    int 21h
    sub bx, FREE_PARAGRAPHS
    mov ah, 48h
    int 21h
%endif
    mov ax, 3510h
    int 21h
    mov [old_video], bx
    mov [old_video + 2], es
    mov ax, 3516h
    int 21h
    mov [old_keys], bx
    mov [old_keys + 2], es
    mov dx, video
    mov ax, 2510h
    int 21h
    mov dx, keys
    mov ax, 2516h
    int 21h

    push cs
    pop es
    mov [block + 4], cs
    mov bx, block
    mov dx, name
    mov ax, 4B00h
    int 21h

    lds dx, [cs:old_video]
    mov ax, 2510h
    int 21h
    lds dx, [cs:old_keys]
    mov ax, 2516h
    int 21h
    mov ah, 4Dh
    int 21h
    mov ah, 4Ch
    int 21h

%macro old_bios 0
    pushf
    call far [cs:old_video]
%endmacro

; A wait for a key ends at once, or never.
keys:
%ifdef ODD_VESA
    call flush
    sti
    jmp $
%endif
    iret

video:
%ifdef EGA_MEMORY
    cmp ah, 12h
    jne .other
    mov bx, EGA_MEMORY
    mov cx, EGA_SWITCHES
    iret
%elifdef VESA_MEMORY
    cmp ax, 4F00h
    jne .other
    old_bios
    mov word [es:di + 12h], VESA_MEMORY
    iret
%elifdef ODD_VESA
    cmp ax, 4F01h
    je .facts
    cmp ax, 4F02h
    je .set
    cmp ax, 4F05h
    jne .other
    cmp bx, 1
    jne $
    call flush
    mov [cs:position], dx
    mov ax, 4Fh
    iret
.facts:
    old_bios
    mov word [es:di + 2], 0503h
    mov word [es:di + 4], 4
    mov word [es:di + 6], 4
    mov [es:di + 0Ah], cs
    add word [es:di + 0Ah], (window - $$ + 100h) / 16
    mov word [es:di + 10h], 1000
    iret
.set:
    old_bios
    mov ax, 4F06h
    xor bx, bx
    mov cx, 1000
    old_bios
    iret
%endif
.other:
    jmp far [cs:old_video]

; Copies the window to its place in the card's own memory.
flush:
    cmp word [cs:position], -1
    je .done
    push cx
    push dx
    push si
    push di
    push ds
    push es
    mov dx, [cs:position]
    mov di, dx
    mov cl, 4
    shr dx, cl
    mov cl, 12
    shl di, cl
    xor bx, bx
    mov ax, 4F05h
    old_bios
    mov ax, 0A000h
    mov es, ax
    push cs
    pop ds
    mov si, window
    mov cx, 4096
    cld
    rep movsb
    pop es
    pop ds
    pop di
    pop si
    pop dx
    pop cx
.done:
    ret

position: dw -1
old_video: dd 0
old_keys: dd 0
block: dw 0, 80h, 0, 0, 0, 0, 0
name: db PROGRAM, 0
    align 16
window: times 4096 db 0
    times 512 db 0
stack:

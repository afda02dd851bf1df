; Draws a title screen and two masked sprites on a VGA, in mode 0Dh, and waits for a key.
; docs/dos-assets.md has the commands that make sea.inc and gull.inc, and this program.

    cpu 8086
    org 100h

SEQUENCER   equ 3C4h
MAP_MASK    equ 2               ; The sequencer's register that picks the planes to write.
GRAPHICS    equ 3CEh
READ_MAP    equ 4               ; The graphics controller's register that picks the plane to read.
DAC_INDEX   equ 3C8h
LINE_BYTES  equ SEA_WIDTH / 8

    mov ax, 000Dh
    int 10h
    cld
    mov ax, SEA_SEGMENT
    mov es, ax
    call set_palette
    call draw_title

    mov ax, 3
    mov di, 72 * LINE_BYTES + 40 / 8
    call draw_gull
    mov ax, 4
    mov di, 64 * LINE_BYTES + 232 / 8
    call draw_gull

    xor ax, ax
    int 16h
    mov ax, 0003h
    int 10h
    ret

; Makes dot value n show entry n of the DAC, which the BIOS does only for n below 8, and loads those
; entries.
set_palette:
    xor bx, bx
.register:
    mov ax, 1000h
    int 10h
    add bx, 0101h
    cmp bl, 16
    jb .register
    mov dx, DAC_INDEX
    xor al, al
    out dx, al
    inc dx
    mov si, sea_palette
    mov cx, 3 * 16
.level:
    lodsb
    out dx, al
    loop .level
    ret

; Makes plane CL the one that is read and written. Changes AX and DX.
select_plane:
    mov ax, 100h | MAP_MASK
    shl ah, cl
    mov dx, SEQUENCER
    out dx, ax
    mov al, READ_MAP
    mov ah, cl
    mov dx, GRAPHICS
    out dx, ax
    ret

; The four planes follow one another in sea.inc.
draw_title:
    mov si, sea_plane0
    xor cx, cx
.plane:
    call select_plane
    push cx
    xor di, di
    mov cx, SEA_PLANE_BYTES / 2
    rep movsw
    pop cx
    inc cx
    cmp cx, SEA_PLANES
    jb .plane
    ret

; Draws cell AX with its top left at ES:DI. Each plane has its own bytes, and all share the mask.
draw_gull:
    push ax
    mov dx, GULL_CELL_BYTES
    mul dx
    add ax, gull_data
    mov si, ax
    pop ax
    mov dx, GULL_MASK_BYTES
    mul dx
    add ax, gull_masks
    mov bp, ax
    xor cx, cx
.plane:
    call select_plane
    push di
    mov bx, bp
    mov dh, GULL_HEIGHT
.row:
    mov dl, GULL_ROW_BYTES
.byte:
    mov al, [es:di]
    and al, [bx]
    or al, [si]
    stosb
    inc bx
    inc si
    dec dl
    jnz .byte
    add di, LINE_BYTES - GULL_ROW_BYTES
    dec dh
    jnz .row
    pop di
    inc cx
    cmp cx, GULL_PLANES
    jb .plane
    ret

%include "sea.inc"
%include "gull.inc"

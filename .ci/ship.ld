/* The profile `ship` aborts on a panic, so nothing reads the 2 MB of tables for unwinding. */
SECTIONS { /DISCARD/ : { *(.eh_frame) } } INSERT AFTER .text;

/* Sets apart the code that compiling one file of IR does not run. Linux maps code in runs of many pages, so
   what lies between the functions that do run costs memory. A pattern that matches nothing does no harm. */
SECTIONS {
  .text.rare : {
    *(.text.*naga* .text.*dxil_ir7builder*)
    *(.text.*bitcode*read* .text.*reflect* .text.*serde* .text.*print*)
    *(.text.*rayon* .text.*crossbeam* .text.*indicatif* .text.*similar*)
    *(.text.*clap_complete* .text.*clap_builder*output* .text.*clap_builder*error*)
    *(.text.*Display* .text.*Debug* .text.*gimli* .text.*addr2line* .text.*demangle* .text.*backtrace*)
  }
} INSERT AFTER .text;

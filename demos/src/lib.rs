//! Examples of Ejecta inside another program.

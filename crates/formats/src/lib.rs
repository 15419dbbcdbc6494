//! Reads and writes .vox, .glb, .ejecta and Ejecta scripts.

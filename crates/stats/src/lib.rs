//! Surveys of tables.

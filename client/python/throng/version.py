"""The version of all of Throng. The build and every package take it from here."""

VERSION = "0.2.0"

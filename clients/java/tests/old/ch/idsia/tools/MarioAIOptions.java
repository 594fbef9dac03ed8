package ch.idsia.tools;

public class MarioAIOptions {}

package mariod;

/** Creatures killed in this game, in all and by means. */
public record Kills(int total, int stomp, int fire, int shell) {}

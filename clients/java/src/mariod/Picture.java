package mariod;

/** The screen: the red, green and blue of each pixel, row after row from the top. */
public record Picture(int width, int height, byte[] rgb) implements ServerMessage {}

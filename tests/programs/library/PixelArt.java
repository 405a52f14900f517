import java.awt.Color;
import java.awt.Dimension;
import java.awt.Point;
import java.awt.Polygon;
import java.awt.Rectangle;
import java.awt.geom.*;
import java.awt.image.BufferedImage;
import java.beans.*;
import java.io.*;
import java.util.*;
import javax.imageio.ImageIO;

/** The classes of {@code java.desktop} that console programs borrow: points, colours, images and beans. */
public class PixelArt {
    public static void main(String[] args) throws Exception {
        Set<Point> visited = new HashSet<>(List.of(new Point(1, 2), new Point(3, 4), new Point(1, 2)));
        Rectangle box = new Rectangle(new Point(0, 0), new Dimension(3, 3));
        System.out.println(visited + " " + box.intersection(new Rectangle(2, 2, 5, 5)) + " " + Point2D.distance(0, 0, 3, 4));
        System.out.println(new Polygon(new int[] {0, 9, 0}, new int[] {0, 0, 9}, 3).contains(2, 2) + " " + Line2D.linesIntersect(0, 0, 2, 2, 0, 2, 2, 0));
        System.out.println(AffineTransform.getQuadrantRotateInstance(1).transform(new Point(1, 0), null) + " " + Color.ORANGE.darker());
        BufferedImage picture = new BufferedImage(16, 8, BufferedImage.TYPE_INT_RGB);
        for (int x = 0; x < 16; x++) {
            for (int y = 0; y < 8; y++) picture.setRGB(x, y, Color.HSBtoRGB(x / 16f, 1, y / 7f));
        }
        for (String format : List.of("png", "bmp", "gif")) {
            File file = new File("rainbow." + format);
            System.out.println(ImageIO.write(picture, format, file) + " " + new Color(ImageIO.read(file).getRGB(5, 7)));
        }
        PropertyChangeSupport changes = new PropertyChangeSupport("canvas");
        changes.addPropertyChangeListener(event -> System.out.println(event.getPropertyName() + " " + event.getNewValue()));
        changes.firePropertyChange("zoom", 1, 2);
        for (PropertyDescriptor property : Introspector.getBeanInfo(Dimension.class).getPropertyDescriptors()) System.out.println(property.getName());
    }
}

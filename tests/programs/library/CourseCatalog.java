import java.io.*;
import javax.xml.parsers.*;
import javax.xml.stream.*;
import javax.xml.transform.*;
import javax.xml.transform.dom.DOMSource;
import javax.xml.transform.stream.*;
import javax.xml.xpath.XPathFactory;
import org.w3c.dom.*;

/** XML through DOM, XPath, StAX and XSLT, which compiles its style sheet to a class. */
public class CourseCatalog {
    public static void main(String[] args) throws Exception {
        String xml = "<catalog><course id='cs1' credits='4'>Java &amp; you</course><course id='cs2' credits='3'>数据</course></catalog>";
        Document document = DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(new ByteArrayInputStream(xml.getBytes()));
        Element added = document.createElement("course");
        added.setAttribute("credits", "5");
        document.getDocumentElement().appendChild(added).setTextContent("<Compilers>");
        System.out.println(XPathFactory.newInstance().newXPath().evaluate("sum(//course/@credits)", document));
        String sheet = """
                <xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
                  <xsl:output indent="yes"/>
                  <xsl:template match="/"><ul><xsl:for-each select="//course"><xsl:sort select="@credits"/>
                    <li><xsl:value-of select="."/></li></xsl:for-each></ul></xsl:template>
                </xsl:stylesheet>""";
        TransformerFactory.newInstance().newTransformer(new StreamSource(new StringReader(sheet)))
                .transform(new DOMSource(document), new StreamResult(System.out));
        XMLStreamReader reader = XMLInputFactory.newInstance().createXMLStreamReader(new StringReader(xml.replace("</catalog>", "")));
        try {
            while (reader.hasNext()) {
                if (reader.next() == XMLStreamConstants.START_ELEMENT) System.out.println(reader.getLocalName() + " " + reader.getAttributeCount());
            }
        } catch (XMLStreamException e) {
            System.out.println(e.getMessage());
        }
    }
}
